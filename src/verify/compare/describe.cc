#include "verify/compare/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "base/text.h"
#include "registry/attr_value.h"

namespace opcompat {
namespace {

constexpr std::int64_t kMostElementsShown = 12;

// The tensor must not be empty.
bool AreAllElementsEqual(const Tensor& tensor) {
  if (tensor.dtype == pb::DT_STRING)
    return std::ranges::count(tensor.strings, tensor.strings[0]) == tensor.size();
  const auto second = tensor.bytes.begin() + std::ssize(tensor.bytes) / tensor.size();
  return std::equal(second, tensor.bytes.end(), tensor.bytes.begin());
}

std::string DescribeReal(judge::Real value, const judge::FloatFormat& format) {
  const auto rounded = static_cast<double>(format.Round(value));
  if (std::isnan(rounded)) return "nan";
  if (std::abs(rounded) < 1e6 && rounded == std::floor(rounded)) return fmt::format("{}", rounded);
  for (int digits = 1;; ++digits) {
    std::string text = fmt::format("{:.{}g}", rounded, digits);
    if (format.Round(std::strtod(text.c_str(), nullptr)) == rounded) return text;
  }
}

}  // namespace

std::string DescribeElement(const judge::Element& element, pb::DataType dtype) {
  if (dtype == pb::DT_STRING) return Quoted(element.text);
  if (dtype == pb::DT_BOOL) return element.real() != 0 ? "true" : "false";
  const judge::FloatFormat* format = judge::FloatFormatOf(dtype);
  if (format == nullptr) return fmt::format("{:.0f}", element.real());
  std::string real = DescribeReal(element.real(), *format);
  if (!judge::IsComplex(dtype)) return real;
  const std::string imag = DescribeReal(element.value.imag(), *format);
  return fmt::format("{}{}{}i", real, imag.starts_with('-') ? "" : "+", imag);
}

std::string DescribeElement(const Tensor& tensor, std::int64_t offset) {
  if (tensor.dtype == pb::DT_STRING) return Quoted(tensor.strings[offset]);
  return DescribeElement({judge::Load(tensor, offset)}, tensor.dtype);
}

std::string DescribeTensor(const Tensor& tensor) {
  const auto element = [&](std::int64_t offset) { return DescribeElement(tensor, offset); };
  if (tensor.rank() == 0) return element(0);
  const std::string shape = " of shape " + DescribeShape(tensor.shape);
  if (tensor.size() > 3 && AreAllElementsEqual(tensor)) return "all " + element(0) + shape;
  std::vector<std::string> values;
  for (std::int64_t offset = 0; offset < std::min(tensor.size(), kMostElementsShown); ++offset)
    values.push_back(element(offset));
  const bool is_cut = tensor.size() > kMostElementsShown;
  if (is_cut) values.emplace_back("...");
  return fmt::format("[{}]{}", Join(values, ", "), is_cut || tensor.rank() > 1 ? shape : "");
}

std::string DescribePosition(const Shape& shape, std::size_t offset) {
  if (NumElements(shape) == 1) return "";
  Shape index(shape.size());
  auto rest = static_cast<std::int64_t>(offset);
  for (std::size_t axis = shape.size(); axis-- > 0; rest /= shape[axis]) {
    index[axis] = rest % shape[axis];
  }
  return " at " + DescribeShape(index);
}

std::string DescribeCall(const OpCall& call) {
  std::vector<std::string> parts;
  AttrMap attrs = call.node.attrs;
  const std::vector<const pb::ArgDef*> args = FlatInputArgs(call.node);
  for (std::size_t input = 0; input < args.size(); ++input) {
    parts.push_back(
        fmt::format("{} = {}", args[input]->name(), DescribeTensor(call.inputs[input])));
    attrs.erase(args[input]->number_attr());
  }
  for (const auto& [name, value] : attrs) {
    if (value.value_case() == pb::AttrValue::kType) continue;
    parts.push_back(fmt::format("{} = {}", name, DescribeAttrValue(value)));
  }
  return Join(parts, ", ");
}

}  // namespace opcompat
