#include "kernels/shapes/signature.h"

#include <algorithm>

#include "base/text.h"

namespace opcompat::kernels {
namespace {

SizePattern ParseSizePattern(std::string_view text) {
  SizePattern size{.is_run = text.ends_with("...")};
  if (size.is_run) text.remove_suffix(3);
  if (text == "?" || (text.empty() && size.is_run)) return size;
  if (const auto number = ParseInteger<std::int64_t>(text)) {
    return {.kind = SizePattern::Kind::kNumber, .number = *number};
  }
  size.kind = ConsumePrefix(text, "@") ? SizePattern::Kind::kAttr : SizePattern::Kind::kName;
  size.name = text;
  if (text.empty() || text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") != text.npos) {
    throw Error("'{}' is not a size in a signature", text);
  }
  return size;
}

// Without brackets, the text stands for a whole shape.
ShapePattern ParseShapePattern(std::string_view text) {
  if (!text.starts_with('[') || !text.ends_with(']')) {
    SizePattern whole = ParseSizePattern(text);
    whole.is_run = true;
    return {whole};
  }
  ShapePattern shape;
  for (const std::string_view item : Split(text.substr(1, text.size() - 2), ',')) {
    shape.push_back(ParseSizePattern(item));
  }
  return shape;
}

ArgPattern ParseArgPattern(std::string_view text) {
  if (ConsumePrefix(text, "#")) return {.copied_input = ParseInteger<int>(text).value()};
  ArgPattern arg{.may_be_scalar = ConsumePrefix(text, "[]|")};
  const std::size_t end = std::min(text.find_first_of("<=~"), text.size());
  if (end > 0) arg.shape = ParseShapePattern(text.substr(0, end));
  text.remove_prefix(end);
  if (ConsumePrefix(text, "<")) {
    arg.contents = ParseShapePattern(text.substr(0, text.size() - 1));
  } else if (!text.empty()) {
    arg.reads_partly_known = text.starts_with('~');
    arg.values = ParseShapePattern(text.substr(1));
  }
  return arg;
}

}  // namespace

Signature ParseSignature(std::string_view text) {
  Signature signature;
  for (const std::string_view word : Split(text, ' ')) {
    if (word == "->") {
      signature.outputs.emplace();
    } else {
      (signature.outputs ? *signature.outputs : signature.inputs).push_back(ParseArgPattern(word));
    }
  }
  return signature;
}

}  // namespace opcompat::kernels
