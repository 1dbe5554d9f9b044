#include "verify/cross_dtype/stated_calls.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "kernels/core/case_json.h"
#include "kernels/judge/numbers.h"
#include "registry/attr_value.h"
#include "registry/dtype.h"
#include "registry/op_def.h"

namespace opcompat::cross_dtype {
namespace {

constexpr double kMostStatedElements = 1 << 20;

Error ErrorInConfig(const StatedInputs& stated, const std::string& message) {
  return Error("{}: {}", ToString(stated.location), message);
}

template <typename Parts>
void RequireNamed(const StatedInputs& stated, const pb::OpDef& op, const Parts& parts,
                  std::string_view kind, const std::string& name) {
  std::vector<std::string> names;
  for (const auto& part : parts) names.push_back(part.name());
  if (std::ranges::count(names, name) > 0) return;
  throw ErrorInConfig(stated, fmt::format("{} has no {} '{}'{}", op.name(), kind, name,
                                          names.empty() ? "" : "; it has " + JoinWithAnd(names)));
}

void ValidateSize(const StatedInputs& stated, const std::string& input) {
  double count = 1;
  for (const std::int64_t size : StatedShape(stated, input, 1).value_or(Shape()))
    count *= static_cast<double>(std::max<std::int64_t>(size, 1));
  if (count > kMostStatedElements) {
    throw ErrorInConfig(
        stated, fmt::format("'{}' can have at most {} elements", input, kMostStatedElements));
  }
  const auto values = stated.values.find(input);
  if (values == stated.values.end() || values->second.size() == 1) return;
  for (const int variant : {0, 1}) {
    const Shape shape = StatedShape(stated, input, variant).value();
    if (NumElements(shape) == std::ssize(values->second)) continue;
    throw ErrorInConfig(stated, fmt::format("the {} of '{}' do not fill its shape",
                                            Count(values->second.size(), "value"), input));
  }
}

// Returns the sizes 2, 5, 6, 7 and so on. 1, 3 and 4 are left out, since ops tend to fix those.
std::int64_t SizeOfName(const StatedInputs& stated, const std::string& name, int variant) {
  std::vector<std::string> names;
  for (const auto& [input, sizes] : stated.shapes) {
    for (const StatedInputs::Size& size : sizes) {
      const auto* other = std::get_if<std::string>(&size);
      if (other != nullptr && std::ranges::count(names, *other) == 0) names.push_back(*other);
    }
  }
  const std::int64_t position = std::ranges::find(names, name) - names.begin() + variant;
  return position == 0 ? 2 : position + 4;
}

}  // namespace

void ValidateStatedInputs(const StatedInputs& stated, const pb::OpDef& op) {
  const auto validate_inputs = [&](const auto& by_input) {
    for (const auto& [input, unused] : by_input) {
      RequireNamed(stated, op, op.input_arg(), "input", input);
      ValidateSize(stated, input);
    }
  };
  validate_inputs(stated.shapes);
  validate_inputs(stated.ranges);
  validate_inputs(stated.values);
  for (const auto& [name, value] : stated.attrs) RequireNamed(stated, op, op.attr(), "attr", name);
  for (const auto& [name, value] : StatedAttrs(stated, op)) {
    const pb::AttrDef& attr = *FindAttr(op, name);
    if (!FindValueFault(value, attr) && (!value.has_type() || value.type() != pb::DT_INVALID))
      continue;
    throw ErrorInConfig(stated,
                        fmt::format("{} is not a value of the attr {}",
                                    DescribeAttrValue(stated.attrs.at(name)), DescribeAttr(attr)));
  }
}

bool StatesEveryShape(const StatedInputs& stated, const pb::OpDef& op) {
  return !op.input_arg().empty() && std::ranges::all_of(op.input_arg(), [&](const pb::ArgDef& arg) {
    return StatedShape(stated, arg.name()).has_value();
  });
}

AttrMap StatedAttrs(const StatedInputs& stated, const pb::OpDef& op) {
  AttrMap attrs;
  for (const auto& [name, value] : stated.attrs) {
    const pb::AttrDef* attr = FindAttr(op, name);
    if (attr == nullptr) continue;
    attrs[name] = attr->type() == "type" && value.has_s()
                      ? TypeAttr(DtypeFromShortName(value.s()).value_or(
                            DtypeFromName(value.s()).value_or(pb::DT_INVALID)))
                      : kernels::AsAttrType(value, attr->type());
  }
  return attrs;
}

std::optional<Shape> StatedShape(const StatedInputs& stated, const std::string& input,
                                 int variant) {
  const auto sizes = stated.shapes.find(input);
  if (sizes == stated.shapes.end()) return std::nullopt;
  Shape shape;
  for (const StatedInputs::Size& size : sizes->second) {
    const auto* name = std::get_if<std::string>(&size);
    shape.push_back(name != nullptr ? SizeOfName(stated, *name, variant)
                                    : std::get<std::int64_t>(size));
  }
  return shape;
}

std::optional<Tensor> StatedTensor(const StatedInputs& stated, const std::string& input,
                                   pb::DataType dtype, const Shape& shape, inputs::Random& random) {
  const auto values = stated.values.find(input);
  const auto range = stated.ranges.find(input);
  const bool has_values = values != stated.values.end();
  if (dtype == pb::DT_STRING || (!has_values && range == stated.ranges.end())) return std::nullopt;
  Tensor tensor = Tensor::Zeros(dtype, shape);
  const bool is_whole = judge::FloatFormatOf(dtype) == nullptr;
  for (std::int64_t offset = 0; offset < tensor.size(); ++offset) {
    judge::Real value = 0;
    if (has_values) {
      value = values->second[offset % values->second.size()];
    } else if (const auto [low, high] = range->second; is_whole) {
      value = std::floor(random.Between(std::ceil(low), std::floor(high) + 1));
    } else {
      value = random.Between(low, high);
    }
    if (is_whole) {
      const judge::IntegerRange limits = judge::IntegerRangeOf(dtype);
      value = std::clamp(std::round(value), limits.lowest, limits.highest);
    }
    judge::Store(tensor, offset, value);
  }
  return tensor;
}

}  // namespace opcompat::cross_dtype
