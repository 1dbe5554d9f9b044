#include "kernels/core/case_json.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <utility>

#include "base/text.h"
#include "kernels/call.h"
#include "registry/attr_value.h"
#include "registry/dtype.h"

namespace opcompat::kernels {
namespace {

using nlohmann::json;
using nlohmann::ordered_json;

std::vector<std::uint8_t> BytesFromHex(const std::string& hex) {
  if (hex.size() % 2 != 0) throw Error("'hex' has an odd number of digits");
  std::vector<std::uint8_t> bytes(hex.size() / 2);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const char* digits = hex.data() + 2 * i;
    if (std::from_chars(digits, digits + 2, bytes[i], 16).ptr != digits + 2) {
      throw Error("'hex' holds '{}', which is not two hex digits", Printable({digits, 2}));
    }
  }
  return bytes;
}

std::string HexOf(const std::vector<std::uint8_t>& bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  hex.reserve(2 * bytes.size());
  for (const std::uint8_t byte : bytes) {
    hex += kDigits[byte >> 4];
    hex += kDigits[byte & 15];
  }
  return hex;
}

bool IsInt64(const json& number) {
  if (!number.is_number_unsigned()) return number.is_number_integer();
  return number.get<std::uint64_t>() <= std::numeric_limits<std::int64_t>::max();
}

// JSON has no numbers for these, so they are the strings "inf", "-inf" and "nan".
ordered_json FloatToJson(float value) {
  if (std::isfinite(value)) return value;
  return std::isnan(value) ? "nan" : (value > 0 ? "inf" : "-inf");
}

std::optional<float> FloatNamed(std::string_view name) {
  if (name == "nan") return std::numeric_limits<float>::quiet_NaN();
  if (name == "inf") return std::numeric_limits<float>::infinity();
  if (name == "-inf") return -std::numeric_limits<float>::infinity();
  return std::nullopt;
}

void AppendItem(const json& item, bool as_float, pb::AttrValue::ListValue& list) {
  const auto named =
      as_float && item.is_string() ? FloatNamed(item.get<std::string>()) : std::nullopt;
  if (named) {
    list.add_f(*named);
  } else if (item.is_boolean()) {
    list.add_b(item.get<bool>());
  } else if (item.is_string()) {
    list.add_s(item.get<std::string>());
  } else if (!item.is_number()) {
    throw Error("an attr must be a bool, a number, a string or a list of them");
  } else if (IsInt64(item) && !as_float) {
    list.add_i(item.get<std::int64_t>());
  } else if (const auto number = item.get<float>(); std::isfinite(number)) {
    list.add_f(number);
  } else {
    throw Error("an attr's number is too large for a float; write \"inf\" for infinity");
  }
}

pb::DataType DtypeOfCase(std::string_view name) {
  return DtypeFromName(name).value_or(pb::DT_INVALID);
}

std::optional<float> FloatOfCase(const pb::AttrValue& value) {
  if (value.has_i()) return static_cast<float>(value.i());
  return FloatNamed(value.s());
}

// A shape is a list of sizes, or this string if its rank is not known.
constexpr std::string_view kUnknownRank = "unknown";

ordered_json ShapeToJson(const pb::TensorShapeProto& shape) {
  if (shape.unknown_rank()) return kUnknownRank;
  ordered_json sizes = ordered_json::array();
  for (const auto& dim : shape.dim()) sizes.push_back(dim.size());
  return sizes;
}

pb::AttrValue ShapeOfCase(const pb::AttrValue& value) {
  const bool has_sizes = value.has_list() &&
                         value.list().s_size() + value.list().f_size() + value.list().b_size() == 0;
  if (!has_sizes && value.s() != kUnknownRank) return value;
  pb::AttrValue attr;
  attr.mutable_shape()->set_unknown_rank(!has_sizes);
  for (const std::int64_t size : value.list().i()) attr.mutable_shape()->add_dim()->set_size(size);
  return attr;
}

}  // namespace

const json& Member(const json& object, const char* key, std::string_view type) {
  if (!object.is_object())
    throw Error("expected an object with '{}', not {}", key, object.type_name());
  const auto found = object.find(key);
  if (found == object.end()) throw Error("'{}' is missing", key);
  if (found->type_name() != type) {
    throw Error("'{}' must be a JSON {}, not {}", key, type, found->type_name());
  }
  return *found;
}

Tensor TensorFromJson(const json& object) {
  const auto name = Member(object, "dtype", "string").get<std::string>();
  if (!name.starts_with("DT_")) {
    throw Error("'{}' is not a dtype such as DT_FLOAT", Printable(Abbreviate(name, 60)));
  }
  Tensor tensor{.dtype = DtypeFromName(name).value_or(pb::DT_INVALID)};
  for (const json& size : Member(object, "shape", "array")) {
    if (!IsInt64(size)) throw Error("'shape' must hold integers");
    tensor.shape.push_back(size.get<std::int64_t>());
  }
  if (tensor.dtype == pb::DT_STRING) {
    for (const json& text : Member(object, "strings", "array")) {
      if (!text.is_string()) throw Error("'strings' must hold strings");
      tensor.strings.push_back(text.get<std::string>());
    }
  } else if (IsStorable(tensor.dtype)) {
    tensor.bytes = BytesFromHex(Member(object, "hex", "string").get_ref<const std::string&>());
  }
  tensor.CheckWellFormed();
  return tensor;
}

ordered_json TensorToJson(const Tensor& tensor) {
  ordered_json object{{"dtype", DtypeName(tensor.dtype)}, {"shape", tensor.shape}};
  if (tensor.dtype == pb::DT_STRING) {
    object["strings"] = tensor.strings;
  } else {
    object["hex"] = HexOf(tensor.bytes);
  }
  return object;
}

pb::AttrValue AttrFromJson(const json& value) {
  pb::AttrValue attr;
  if (value.is_array()) {
    pb::AttrValue::ListValue& list = *attr.mutable_list();
    const bool has_float = std::any_of(value.begin(), value.end(),
                                       [](const json& item) { return item.is_number(); }) &&
                           !std::all_of(value.begin(), value.end(), IsInt64);
    for (const json& item : value) AppendItem(item, has_float, list);
    if (std::cmp_less(std::max({list.b_size(), list.s_size(), list.i_size(), list.f_size()}),
                      value.size())) {
      throw Error("an attr's list must hold values of one kind");
    }
    return attr;
  }
  pb::AttrValue::ListValue items;
  AppendItem(value, false, items);
  if (items.b_size() > 0) attr.set_b(items.b(0));
  if (items.s_size() > 0) attr.set_s(items.s(0));
  if (items.i_size() > 0) attr.set_i(items.i(0));
  if (items.f_size() > 0) attr.set_f(items.f(0));
  return attr;
}

pb::AttrValue AsAttrType(pb::AttrValue value, std::string_view type) {
  if (type == "type" && value.has_s()) return TypeAttr(DtypeOfCase(value.s()));
  if (const auto number = FloatOfCase(value); number && type == "float") return FloatAttr(*number);
  if (type == "shape") return ShapeOfCase(value);
  if (!value.has_list()) return value;
  pb::AttrValue::ListValue& list = *value.mutable_list();
  if (type == "list(type)") {
    for (const auto& name : list.s()) list.add_type(DtypeOfCase(name));
    list.clear_s();
  } else if (type == "list(float)") {
    for (const std::int64_t whole : list.i()) list.add_f(static_cast<float>(whole));
    list.clear_i();
    if (std::ranges::all_of(list.s(),
                            [](std::string_view name) { return FloatNamed(name).has_value(); })) {
      for (const auto& name : list.s()) list.add_f(FloatNamed(name).value_or(0));
      list.clear_s();
    }
  }
  return value;
}

ordered_json AttrToJson(const pb::AttrValue& value) {
  if (value.has_b()) return value.b();
  if (value.has_s()) return std::string(value.s());
  if (value.has_i()) return value.i();
  if (value.has_f()) return FloatToJson(value.f());
  if (value.has_type()) return DtypeName(value.type());
  if (value.has_shape()) return ShapeToJson(value.shape());
  const pb::AttrValue::ListValue& list = value.list();
  if (!value.has_list() || list.shape_size() + list.tensor_size() + list.func_size() > 0) {
    throw Error("a case cannot hold the attr value {}", DescribeAttrValue(value));
  }
  ordered_json items = ordered_json::array();
  for (const bool item : list.b()) items.push_back(item);
  for (const auto& item : list.s()) items.push_back(std::string(item));
  for (const std::int64_t item : list.i()) items.push_back(item);
  for (const float item : list.f()) items.push_back(FloatToJson(item));
  for (const pb::DataType item : DtypesIn(value)) items.push_back(DtypeName(item));
  return items;
}

}  // namespace opcompat::kernels
