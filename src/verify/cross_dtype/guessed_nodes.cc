#include "verify/cross_dtype/guessed_nodes.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "registry/attr_value.h"
#include "registry/op_def.h"
#include "verify/compare/other_result.h"
#include "verify/cross_dtype/eligibility.h"

namespace opcompat::cross_dtype {
namespace {

// Which other type attrs take the precision of the one under test.
enum class Followers { kOutputs, kAll, kNone };

constexpr std::int64_t kLargestMinimum = 16;

bool TypesAnInput(const pb::OpDef& op, const pb::AttrDef& attr) {
  return std::ranges::any_of(op.input_arg(),
                             [&](const auto& arg) { return TypeAttrOf(op, arg) == attr.name(); });
}

bool Counts(const ArgList& args, const pb::AttrDef& attr) {
  return std::ranges::any_of(args,
                             [&](const auto& arg) { return arg.number_attr() == attr.name(); });
}

// Complex for real, and the reverse.
pb::DataType CounterpartOf(pb::DataType dtype) {
  for (const pb::DataType complex : DtypesOfKind(DtypeKind::kComplex)) {
    if (RealDtype(complex) == dtype) return complex;
  }
  return RealDtype(dtype);
}

pb::DataType ChooseDtype(const pb::AttrDef& attr, std::optional<pb::DataType> leader) {
  const std::vector<pb::DataType> allowed = AllowedDtypes(attr);
  const pb::DataType usual = attr.default_value().type();
  std::vector<pb::DataType> wishes{usual, pb::DT_FLOAT, pb::DT_INT32};
  if (leader && IsInexact(*leader) && !IsPlainInteger(usual)) {
    wishes.insert(wishes.begin(), {*leader, CounterpartOf(*leader)});
  }
  wishes.insert(wishes.end(), allowed.begin(), allowed.end());
  const auto chosen = std::ranges::find_if(wishes, [&](pb::DataType wish) {
    return IsPlainNumber(wish) && std::ranges::count(allowed, wish) > 0;
  });
  if (chosen != wishes.end()) return *chosen;
  return std::ranges::count(allowed, pb::DT_STRING) > 0 ? pb::DT_STRING : pb::DT_INVALID;
}

pb::AttrValue TypeValue(const pb::AttrDef& attr, pb::DataType dtype) {
  if (attr.type() == "type") return TypeAttr(dtype);
  pb::AttrValue value;
  for (std::int64_t n = 0; n < std::max<std::int64_t>(attr.minimum(), 1); ++n) {
    value.mutable_list()->add_type(dtype);
  }
  return value;
}

// Small, since a number may be a size. A value of a type that we cannot guess is left unset.
pb::AttrValue GuessValue(const pb::OpDef& op, const pb::AttrDef& attr) {
  const std::string& type = attr.type();
  const std::int64_t least = attr.has_minimum() ? attr.minimum() : 0;
  if (type == "int")
    return IntAttr(std::max<std::int64_t>(least, Counts(op.input_arg(), attr) ? 2 : 1));
  if (type == "float") return FloatAttr(0.5F);
  if (type == "bool") return BoolAttr(false);
  if (const auto& allowed = attr.allowed_values().list().s(); type == "string")
    return StringAttr(allowed.empty() ? "a" : allowed[0]);
  // Mostly the strides or the window for each axis of an image.
  if (type == "list(int)") return IntListAttr(Shape(least > 0 ? least : 4, 1));
  pb::AttrValue value;
  if (type == "shape") value.mutable_shape()->set_unknown_rank(true);
  if (type == "list(float)") {
    for (int n = 1; n <= std::max<std::int64_t>(least, 2); ++n) {
      value.mutable_list()->add_f(static_cast<float>(n));
    }
  }
  return value;
}

std::optional<OpNode> GuessNode(const pb::OpDef& op, const std::string& tested, pb::DataType dtype,
                                Followers followers, const AttrMap& stated) {
  OpNode node{.op = &op};
  for (const pb::AttrDef& attr : op.attr()) {
    if (const auto given = stated.find(attr.name());
        given != stated.end() && attr.name() != tested) {
      node.attrs.insert(*given);
      continue;
    }
    if (attr.minimum() > kLargestMinimum) return std::nullopt;
    pb::AttrValue value;
    if (attr.name() == tested) {
      value = TypeValue(attr, dtype);
    } else if (IsTypeAttr(attr)) {
      const bool follows = followers == Followers::kAll ||
                           (followers == Followers::kOutputs && !TypesAnInput(op, attr));
      value = TypeValue(attr, ChooseDtype(attr, follows ? std::optional(dtype) : std::nullopt));
    } else if (attr.has_default_value()) {
      continue;
    } else {
      value = GuessValue(op, attr);
    }
    if (value.value_case() == pb::AttrValue::VALUE_NOT_SET || FindValueFault(value, attr)) {
      return std::nullopt;
    }
    node.attrs[attr.name()] = std::move(value);
  }
  return node;
}

}  // namespace

std::vector<OpNode> GuessNodes(const pb::OpDef& op, const std::string& attr, pb::DataType dtype,
                               const AttrMap& stated) {
  std::vector<OpNode> nodes;
  for (const Followers followers : {Followers::kOutputs, Followers::kAll, Followers::kNone}) {
    std::optional<OpNode> node = GuessNode(op, attr, dtype, followers, stated);
    const auto is_alike = [&](const OpNode& other) {
      return other.InputDtypes() == node->InputDtypes() &&
             other.OutputDtypes() == node->OutputDtypes();
    };
    if (node && std::ranges::none_of(nodes, is_alike)) nodes.push_back(*std::move(node));
  }
  return nodes;
}

}  // namespace opcompat::cross_dtype
