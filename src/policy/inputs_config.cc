#include "policy/inputs_config.h"

#include <algorithm>
#include <cmath>

#include "kernels/kernels.h"

namespace opcompat {
namespace {

using Scalar = ConfigTable::Scalar;

std::vector<double> ReadNumbers(const ConfigTable& table, const std::string& key) {
  std::vector<double> numbers;
  for (const Scalar& item : table.Scalars(key)) {
    if (const auto* whole = std::get_if<std::int64_t>(&item)) {
      numbers.push_back(static_cast<double>(*whole));
    } else if (const auto* real = std::get_if<double>(&item);
               real != nullptr && std::isfinite(*real)) {
      numbers.push_back(*real);
    } else {
      throw table.ErrorAtKey(key, fmt::format("'{}' takes finite numbers", key));
    }
  }
  return numbers;
}

std::vector<StatedInputs::Size> ReadSizes(const ConfigTable& table, const std::string& key) {
  constexpr std::size_t kMostAxes = 8;
  const auto error = [&] {
    return table.ErrorAtKey(
        key, fmt::format(R"(a shape is a list of at most {} sizes or names, such as ["b", "n", 3])",
                         kMostAxes));
  };
  std::vector<StatedInputs::Size> sizes;
  for (const Scalar& item : table.Scalars(key)) {
    if (const auto* name = std::get_if<std::string>(&item)) {
      sizes.emplace_back(*name);
    } else if (const auto* size = std::get_if<std::int64_t>(&item); size != nullptr && *size >= 0) {
      sizes.emplace_back(*size);
    } else {
      throw error();
    }
  }
  if (!table.IsList(key) || sizes.size() > kMostAxes) throw error();
  return sizes;
}

pb::AttrValue AttrValueOf(const Scalar& item) {
  if (const auto* flag = std::get_if<bool>(&item)) return BoolAttr(*flag);
  if (const auto* whole = std::get_if<std::int64_t>(&item)) return IntAttr(*whole);
  if (const auto* real = std::get_if<double>(&item)) return FloatAttr(static_cast<float>(*real));
  return StringAttr(std::get<std::string>(item));
}

pb::AttrValue ReadAttrValue(const ConfigTable& table, const std::string& key) {
  const std::vector<Scalar> items = table.Scalars(key);
  if (!table.IsList(key)) return AttrValueOf(items.at(0));
  const bool has_float = std::ranges::any_of(
      items, [](const Scalar& item) { return std::holds_alternative<double>(item); });
  pb::AttrValue value;
  pb::AttrValue::ListValue& list = *value.mutable_list();
  for (const Scalar& item : items) {
    const pb::AttrValue one = AttrValueOf(item);
    if (one.has_b()) list.add_b(one.b());
    if (one.has_s()) list.add_s(one.s());
    if (one.has_f()) list.add_f(one.f());
    if (one.has_i()) has_float ? list.add_f(static_cast<float>(one.i())) : list.add_i(one.i());
  }
  return value;
}

StatedInputs ReadInputsOfOp(const ConfigTable& op) {
  StatedInputs stated{.location = op.location()};
  const ConfigTable shapes = op.Table("shapes"), ranges = op.Table("ranges"),
                    values = op.Table("values"), attrs = op.Table("attrs");
  for (const std::string& input : shapes.Keys()) stated.shapes[input] = ReadSizes(shapes, input);
  for (const std::string& input : ranges.Keys()) {
    const std::vector<double> ends = ReadNumbers(ranges, input);
    if (ends.size() != 2 || ends[0] > ends[1])
      throw ranges.ErrorAtKey(input, "a range is its lowest and its highest value, such as [0, 1]");
    stated.ranges[input] = {ends[0], ends[1]};
  }
  for (const std::string& input : values.Keys()) {
    const std::vector<double>& numbers = stated.values[input] = ReadNumbers(values, input);
    std::vector<StatedInputs::Size> own_shape;
    if (values.IsList(input)) own_shape.emplace_back(std::ssize(numbers));
    stated.shapes.try_emplace(input, std::move(own_shape));
  }
  for (const std::string& name : attrs.Keys()) stated.attrs[name] = ReadAttrValue(attrs, name);
  return stated;
}

}  // namespace

std::map<std::string, StatedInputs> ReadStatedInputs(const ConfigTable& table) {
  std::map<std::string, StatedInputs> stated;
  for (const std::string& op : table.Keys()) {
    if (FindKernel(op))
      throw table.ErrorAtKey(op, op + " has a reference kernel, with inputs of its own");
    stated[op] = ReadInputsOfOp(table.Table(op));
  }
  return stated;
}

}  // namespace opcompat
