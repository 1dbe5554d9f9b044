#include "kernels/ops/string/texts.h"

#include "kernels/op_family.h"

namespace opcompat::kernels {

Tensor TextTensor(Shape shape, std::vector<std::string> strings) {
  return {.dtype = pb::DT_STRING, .shape = std::move(shape), .strings = std::move(strings)};
}

Tensor ChangeEachText(Tensor tensor, const std::function<std::string(const std::string&)>& change) {
  for (std::string& text : tensor.strings) text = change(text);
  return tensor;
}

}  // namespace opcompat::kernels

namespace opcompat::judge {

Array ForEachText(const Array& input, pb::DataType dtype,
                  const std::function<Element(const std::string&)>& element) {
  return Build(dtype, input.shape,
               [&](const Index& index) { return element(input.At(index).text); });
}

std::string TextsWithSeparator(const std::vector<std::string>& texts,
                               const std::string& separator) {
  std::string joined;
  for (const std::string& text : texts) joined.append(separator).append(text);
  return joined.erase(0, separator.size());
}

std::string_view WithoutOuterWhitespace(std::string_view text) {
  while (!text.empty() && IsWhitespaceByte(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsWhitespaceByte(text.back())) text.remove_suffix(1);
  return text;
}

std::string BinaryDigitsOf(std::uint64_t value, int width) {
  std::string digits;
  for (int n = 0; n < width; ++n, value /= 2) digits.push_back(value % 2 == 0 ? '0' : '1');
  std::ranges::reverse(digits);
  return digits;
}

std::uint64_t ValueOfBinaryDigits(const std::string& digits) {
  std::uint64_t value = 0;
  for (const char digit : digits) value = 2 * value + (digit == '1' ? 1 : 0);
  return value;
}

}  // namespace opcompat::judge

namespace opcompat::inputs {

Input TextVector(std::vector<std::string> texts) {
  const Shape shape{std::ssize(texts)};
  return Strings(shape, std::move(texts));
}

Input TextScalar(std::string text) { return Strings({}, {std::move(text)}); }

Input DistinctTexts(const Shape& shape) {
  std::vector<std::string> texts(NumElements(shape));
  for (std::size_t n = 0; n < texts.size(); ++n) {
    texts[n].assign(n / 26 + 1, static_cast<char>('a' + n % 26));
  }
  return Strings(shape, std::move(texts));
}

std::vector<std::string> RandomByteStrings(CaseSet& cases, const std::vector<int>& lengths) {
  std::vector<std::string> texts;
  for (const int length : lengths) {
    for (char& byte : texts.emplace_back(length, '\0')) {
      byte = static_cast<char>(cases.random().Whole(0, 255));
    }
  }
  return texts;
}

}  // namespace opcompat::inputs
