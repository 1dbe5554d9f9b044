#include "kernels/partial_shape.h"

#include <vector>

#include "base/text.h"

namespace opcompat {
namespace {

std::optional<std::int64_t> ParseSize(std::string_view word) {
  if (word == "?" || word == "None") return kUnknownSize;
  const auto size = ParseInteger<std::int64_t>(word);
  return size && *size >= kUnknownSize ? size : std::nullopt;
}

}  // namespace

std::string DescribePartialShape(const PartialShape& shape) {
  if (!shape.dims) return "?";
  std::vector<std::string> sizes;
  for (const std::int64_t size : *shape.dims) {
    sizes.push_back(size == kUnknownSize ? "?" : std::to_string(size));
  }
  return "[" + Join(sizes, ",") + "]";
}

PartialShape ParsePartialShape(std::string_view text) {
  text = Trim(text);
  if (text == "?") return {};
  const std::string shown = Printable(Abbreviate(text, 60));
  if (!text.starts_with('[') || !text.ends_with(']')) {
    throw Error("'{}' is not a shape; write '[2,3]', '[?,3]', '[]' for a scalar, or '?'", shown);
  }
  Shape dims;
  for (const std::string_view word : Split(Trim(text.substr(1, text.size() - 2)), ',')) {
    const std::optional<std::int64_t> size = ParseSize(Trim(word));
    if (!size) throw Error("shape '{}' has a size that is neither a count nor '?'", shown);
    dims.push_back(*size);
  }
  if (dims.size() > kMaxTensorRank) {
    throw Error("shape '{}' has more than {} dimensions", shown, kMaxTensorRank);
  }
  return {dims};
}

}  // namespace opcompat
