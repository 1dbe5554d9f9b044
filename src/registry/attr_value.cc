#include "registry/attr_value.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <vector>

#include "base/text.h"
#include "pbtxt/text_writer.h"
#include "registry/dtype.h"
#include "registry/tensor_value.h"

namespace opcompat {
namespace {

using FaultKind = ValueFault::Kind;

struct ElementKind {
  std::string_view name;
  pb::AttrValue::ValueCase scalar;
  int (pb::AttrValue::ListValue::*count)() const;
};

constexpr std::array<ElementKind, 8> kElementKinds{{
    {"string", pb::AttrValue::kS, &pb::AttrValue::ListValue::s_size},
    {"int", pb::AttrValue::kI, &pb::AttrValue::ListValue::i_size},
    {"float", pb::AttrValue::kF, &pb::AttrValue::ListValue::f_size},
    {"bool", pb::AttrValue::kB, &pb::AttrValue::ListValue::b_size},
    {"type", pb::AttrValue::kType, &pb::AttrValue::ListValue::type_size},
    {"shape", pb::AttrValue::kShape, &pb::AttrValue::ListValue::shape_size},
    {"tensor", pb::AttrValue::kTensor, &pb::AttrValue::ListValue::tensor_size},
    {"func", pb::AttrValue::kFunc, &pb::AttrValue::ListValue::func_size},
}};

int ListLength(const pb::AttrValue& value) {
  int length = 0;
  for (const ElementKind& kind : kElementKinds) length += (value.list().*kind.count)();
  return length;
}

std::string DescribeFloat(float value) {
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::string DescribeShape(const pb::TensorShapeProto& shape) {
  if (shape.unknown_rank()) return "<unknown rank>";
  std::vector<std::string> dims;
  for (const auto& dim : shape.dim()) {
    dims.push_back((dim.name().empty() ? "" : dim.name() + "=") +
                   (dim.size() == -1 ? "?" : std::to_string(dim.size())));
  }
  return "[" + Join(dims, ",") + "]";
}

std::string DescribeMessage(const google::protobuf::Message& message) {
  return "{" + Abbreviate(OneLineText(message), 200) + "}";
}

std::string DescribeList(const pb::AttrValue& value) {
  const pb::AttrValue::ListValue& list = value.list();
  std::vector<std::string> items;
  for (const std::string& item : list.s()) items.push_back(Quoted(item));
  for (const auto item : list.i()) items.push_back(std::to_string(item));
  for (const float item : list.f()) items.push_back(DescribeFloat(item));
  for (const bool item : list.b()) items.emplace_back(item ? "true" : "false");
  for (const pb::DataType item : DtypesIn(value)) items.push_back(DtypeShortName(item));
  for (const auto& item : list.shape()) items.push_back(DescribeShape(item));
  for (const auto& item : list.tensor()) items.push_back(DescribeMessage(item));
  for (const auto& item : list.func()) items.push_back(DescribeMessage(item));
  return "[" + Join(items, ", ") + "]";
}

std::optional<ValueFault> FindDisallowedValue(const pb::AttrValue& value, const pb::AttrDef& attr) {
  const auto& allowed = attr.allowed_values().list();
  const auto refuse = [&](FaultKind kind, const std::string& name) {
    return ValueFault{
        kind, fmt::format("{} {}, which is not among {}", value.has_list() ? "holds" : "is", name,
                          DescribeAttrValue(attr.allowed_values()))};
  };
  if (attr.type() == "type" || attr.type() == "list(type)") {
    for (const pb::DataType dtype : DtypesOfValue(value)) {
      if (std::ranges::count(allowed.type(), dtype) > 0) continue;
      return refuse(FaultKind::kDtypeNotAllowed, DtypeShortName(dtype));
    }
  } else if (attr.type() == "string" || attr.type() == "list(string)") {
    std::vector<std::string_view> strings(value.list().s().begin(), value.list().s().end());
    if (attr.type() == "string") strings = {value.s()};
    for (const std::string_view string : strings) {
      if (std::count(allowed.s().begin(), allowed.s().end(), string) > 0) continue;
      return refuse(FaultKind::kStringNotAllowed, Quoted(string));
    }
  } else {
    return ValueFault{FaultKind::kWrongType,
                      "cannot be checked: only types and strings can have allowed values"};
  }
  return std::nullopt;
}

}  // namespace

bool AttrValuesEqual(const pb::AttrValue& a, const pb::AttrValue& b) {
  if (&a == &b || ComparableBytes(a) == ComparableBytes(b)) return true;
  if (a.has_tensor() && b.has_tensor()) return HaveEqualElements(a.tensor(), b.tensor());
  if (!a.has_func() || !b.has_func()) return false;
  const auto& b_attrs = b.func().attr();
  return a.func().name() == b.func().name() && a.func().attr().size() == b_attrs.size() &&
         std::all_of(a.func().attr().begin(), a.func().attr().end(), [&](const auto& attr) {
           const auto other = b_attrs.find(attr.first);
           return other != b_attrs.end() && AttrValuesEqual(attr.second, other->second);
         });
}

std::string Quoted(std::string_view text) {
  std::string escaped = boost::replace_all_copy(std::string(text), "\\", "\\\\");
  boost::replace_all(escaped, "\"", "\\\"");
  return '"' + Printable(escaped) + '"';
}

std::string DescribeAttrValue(const pb::AttrValue& value) {
  switch (value.value_case()) {
    case pb::AttrValue::kList:
      return DescribeList(value);
    case pb::AttrValue::kS:
      return Quoted(value.s());
    case pb::AttrValue::kI:
      return std::to_string(value.i());
    case pb::AttrValue::kF:
      return DescribeFloat(value.f());
    case pb::AttrValue::kB:
      return value.b() ? "true" : "false";
    case pb::AttrValue::kType:
      return DtypeShortName(value.type());
    case pb::AttrValue::kShape:
      return DescribeShape(value.shape());
    case pb::AttrValue::kTensor:
      return DescribeMessage(value.tensor());
    case pb::AttrValue::kFunc:
      return DescribeMessage(value.func());
    default:
      return DescribeMessage(value);
  }
}

std::optional<ValueFault> FindTypeFault(const pb::AttrValue& value, std::string_view type) {
  const auto wrong = [&](std::string_view actual) {
    return ValueFault{FaultKind::kWrongType, fmt::format("is {}, not of type {}", actual, type)};
  };
  const bool wants_list = type.starts_with("list(");
  if (value.value_case() == pb::AttrValue::kPlaceholder) return wrong("a placeholder");
  for (const ElementKind& kind : kElementKinds) {
    if (value.value_case() != kind.scalar && (value.list().*kind.count)() == 0) continue;
    const std::string actual =
        value.has_list() ? fmt::format("list({})", kind.name) : std::string(kind.name);
    if (actual != type) return wrong("of type " + actual);
  }
  // An empty value passes for an empty list, as early graphs wrote it.
  if (!wants_list && (value.has_list() || value.value_case() == pb::AttrValue::VALUE_NOT_SET)) {
    return wrong("empty");
  }
  for (const pb::DataType dtype : DtypesOfValue(value)) {
    if (dtype > pb::DT_INVALID && !IsRefDtype(dtype)) continue;
    return ValueFault{
        FaultKind::kDtypeNotAllowed,
        fmt::format("contains {}, which is not a valid dtype for an attr", DtypeName(dtype))};
  }
  return std::nullopt;
}

std::optional<ValueFault> FindValueFault(const pb::AttrValue& value, const pb::AttrDef& attr) {
  if (auto fault = FindTypeFault(value, attr.type())) return fault;
  const bool is_int = attr.type() == "int";
  const auto amount = is_int ? value.i() : ListLength(value);
  if (attr.has_minimum() && amount < attr.minimum()) {
    return ValueFault{FaultKind::kBelowMinimum,
                      fmt::format("{} {}, below the minimum {}", is_int ? "is" : "has length",
                                  amount, attr.minimum())};
  }
  return attr.has_allowed_values() ? FindDisallowedValue(value, attr) : std::nullopt;
}

std::vector<pb::DataType> DtypesOfValue(const pb::AttrValue& value) {
  return value.value_case() == pb::AttrValue::kType ? std::vector{value.type()} : DtypesIn(value);
}

}  // namespace opcompat
