#include "kernels/op_family.h"
#include "kernels/ops/string/texts.h"

// The ops that write bytes as base64, and that read them as base64 or as numbers.
namespace opcompat::kernels {
namespace {

constexpr std::string_view kWebSafeDigits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

// Cuts a stream of groups of `from` bits into groups of `to` bits. Zeros fill the last one.
std::string Regrouped(std::string_view groups, int from, int to) {
  std::string regrouped;
  unsigned pending = 0;
  int count = 0;
  const unsigned mask = (1U << to) - 1;
  for (const char group : groups) {
    pending = pending << from | static_cast<unsigned char>(group);
    for (count += from; count >= to; count -= to) {
      regrouped.push_back(static_cast<char>(pending >> (count - to) & mask));
    }
  }
  if (count > 0) regrouped.push_back(static_cast<char>(pending << (to - count) & mask));
  return regrouped;
}

Tensors RunEncodeBase64(const KernelContext& context) {
  return {ChangeEachText(context.inputs[0], [&](const std::string& bytes) {
    std::string text = Regrouped(bytes, 8, 6);
    for (char& digit : text) digit = kWebSafeDigits[digit];
    if (context.node.Bool("pad")) text.resize((text.size() + 3) / 4 * 4, '=');
    return text;
  })};
}

Tensors RunDecodeBase64(const KernelContext& context) {
  return {ChangeEachText(context.inputs[0], [](std::string text) {
    if (text.size() % 4 == 0 && text.ends_with('=')) {
      text.resize(text.size() - (text.ends_with("==") ? 2 : 1));
    }
    if (text.size() % 4 == 1 || text.find_first_not_of(kWebSafeDigits) != std::string::npos) {
      throw InvalidInput("a string is not web-safe base64");
    }
    for (char& digit : text) digit = static_cast<char>(kWebSafeDigits.find(digit));
    return Regrouped(text, 6, 8).substr(0, text.size() * 3 / 4);
  })};
}

// The shape of the input, and an axis for the numbers in `bytes` bytes.
Shapes ShapeOfRawNumbers(const ShapeContext& context, Int bytes) {
  const pb::DataType dtype = context.node().Type("out_type");
  const Int size = IsStorable(dtype) ? static_cast<Int>(ElementSize(dtype)) : 0;
  const Int count = size > 0 ? DivideSize(bytes, size, "the number of bytes") : kUnknownSize;
  return {context.shape(0) ? MaybeShape(Chain(*context.shape(0), {count})) : std::nullopt};
}

Shapes ShapeOfDecodeRaw(const ShapeContext& context) {
  if (context.value(0) == nullptr) return ShapeOfRawNumbers(context, kUnknownSize);
  Int bytes = kUnknownSize;
  for (const std::string& text : context.value(0)->strings) {
    bytes = MergeSizes(bytes, std::ssize(text), "the lengths of the strings");
  }
  return ShapeOfRawNumbers(context, IsKnown(bytes) ? bytes : 0);
}

Shapes ShapeOfDecodePaddedRaw(const ShapeContext& context) {
  const std::optional<Int> bytes = context.ScalarConstant(1);
  return ShapeOfRawNumbers(context, bytes ? AtLeast(*bytes, 1, "the length") : kUnknownSize);
}

Tensors RunDecodeRaw(const KernelContext& context) {
  Tensor numbers = Tensor::Zeros(context.dtype(), context.shape());
  const auto size = static_cast<Int>(ElementSize(numbers.dtype));
  const Int row_bytes = size * numbers.shape.back();
  auto row = numbers.bytes.begin();
  for (const std::string& text : context.inputs[0].strings) {
    std::copy_n(text.begin(), std::min(std::ssize(text), row_bytes), row);
    row += row_bytes;
  }
  if (numbers.dtype == pb::DT_BOOL) {
    for (std::uint8_t& byte : numbers.bytes) byte = byte != 0 ? 1 : 0;
  }
  if (context.node.Bool("little_endian")) return {numbers};
  const Int part = KindOf(numbers.dtype) == DtypeKind::kComplex ? size / 2 : size;
  for (auto first = numbers.bytes.begin(); first != numbers.bytes.end(); first += part) {
    std::reverse(first, first + part);
  }
  return {numbers};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

char Base64Digit(std::uint64_t value) {
  if (value >= 62) return value == 62 ? '-' : '_';
  if (value >= 52) return static_cast<char>('0' + (value - 52));
  return static_cast<char>((value < 26 ? 'A' : 'a') + value % 26);
}

std::string Base64Of(const std::string& bytes, bool pads) {
  std::string bits, text;
  for (const char byte : bytes) bits += BinaryDigitsOf(static_cast<std::uint8_t>(byte), 8);
  while (bits.size() % 6 != 0) bits.push_back('0');
  for (std::size_t at = 0; at < bits.size(); at += 6) {
    text.push_back(Base64Digit(ValueOfBinaryDigits(bits.substr(at, 6))));
  }
  while (pads && text.size() % 4 != 0) text.push_back('=');
  return text;
}

Array EncodeBase64(const Call& call) {
  return ForEachText(call[0], pb::DT_STRING, [&](const std::string& bytes) {
    return TextElement(Base64Of(bytes, call.node.Bool("pad")));
  });
}

Element BytesOfBase64(const std::string& text) {
  const std::string digits = text.substr(0, text.find_last_not_of('=') + 1);
  std::string bits, bytes;
  for (const char digit : digits) {
    std::uint64_t value = 0;
    while (value < 64 && Base64Digit(value) != digit) ++value;
    Require(value < 64, "a byte is no digit of web-safe base64");
    bits += BinaryDigitsOf(value, 6);
  }
  Require(bits.size() % 8 < 6, "the last digit completes no byte");
  for (std::size_t at = 0; at + 8 <= bits.size(); at += 8) {
    bytes.push_back(static_cast<char>(ValueOfBinaryDigits(bits.substr(at, 8))));
  }
  if (Base64Of(bytes, digits != text) != text) throw UnspecifiedCall("no encoder writes this");
  return TextElement(bytes);
}

Array DecodeBase64(const Call& call) { return ForEachText(call[0], pb::DT_STRING, BytesOfBase64); }

// Reads `length` bytes of each string, where those past its end are zeros.
Array RawNumbers(const Call& call, std::int64_t length) {
  const pb::DataType dtype = call.node.Type("out_type");
  const auto size = static_cast<std::int64_t>(ElementSize(dtype));
  const std::int64_t part_size = IsComplex(dtype) ? size / 2 : size;
  const bool is_little_endian = call.node.Bool("little_endian");
  Require(length % size == 0, "the bytes are no whole count of numbers");
  return Build(dtype, Joined(call[0].shape, {length / size}), [&](const Index& index) {
    const std::string& text = call[0].At(index).text;
    const auto part_at = [&](std::int64_t first) {
      std::uint64_t bits = 0;
      for (std::int64_t n = 0; n < part_size; ++n) {
        const std::int64_t at = first + (is_little_endian ? part_size - 1 - n : n);
        bits = 256 * bits + (at < std::ssize(text) ? static_cast<std::uint8_t>(text[at]) : 0);
      }
      if (const FloatFormat* format = FloatFormatOf(dtype)) return format->Decode(bits);
      if (dtype == pb::DT_BOOL && bits > 1) throw UnspecifiedCall("a byte is no bool");
      return Wrapped(bits, dtype);
    };
    const std::int64_t first = index.back() * size;
    return Element{.value = {part_at(first), IsComplex(dtype) ? part_at(first + part_size) : 0}};
  });
}

Array DecodeRaw(const Call& call) {
  const std::vector<Element>& texts = call[0].elements;
  for (const Element& element : texts) {
    Require(element.text.size() == texts[0].text.size(), "the strings differ in length");
  }
  return RawNumbers(call, texts.empty() ? 0 : std::ssize(texts[0].text));
}

Array DecodePaddedRaw(const Call& call) {
  const std::int64_t length = IntegerScalar(call[1]);
  if (length == 0) throw UnspecifiedCall("the length is zero");
  Require(length > 0, "the length is negative");
  return RawNumbers(call, length);
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

std::vector<std::string> BytesToEncode(CaseSet& cases) {
  return RandomByteStrings(cases, {3, 0, 1, 2, 4, 5, kShort, kLong});
}

void EncodeBase64Cases(CaseSet& cases) {
  cases.Add({Strings({2, 4}, BytesToEncode(cases))});
  cases.Add({Data({})});
  cases.Add({Data({0})});
  cases.RepeatWithEachFlagFlipped({"pad"});
}

void DecodeBase64Cases(CaseSet& cases) {
  for (const bool pads : {false, true}) {
    std::vector<std::string> texts = BytesToEncode(cases);
    for (std::string& text : texts) text = judge::Base64Of(text, pads);
    cases.Add({Strings({2, 4}, texts)});
  }
  cases.Add({Data({0})});
  for (const char* text : {"b3A", "ab+c", "ab/c", "abcde", "YQ==YQ==", "ab\xc3\xa9"}) {
    cases.Add({TextScalar(text)});
  }
}

// Strings of random bytes, which are 0 or 1 if the op reads bools.
Input RawBytes(CaseSet& cases, const Shape& shape, const std::vector<int>& lengths) {
  std::vector<std::string> texts = RandomByteStrings(cases, lengths);
  if (cases.node().Type("out_type") == pb::DT_BOOL) {
    for (std::string& text : texts) {
      for (char& byte : text) byte = static_cast<char>(byte & 1);
    }
  }
  return Strings(shape, texts);
}

int RawElementSize(const CaseSet& cases) {
  return static_cast<int>(ElementSize(cases.node().Type("out_type")));
}

void DecodeRawCases(CaseSet& cases) {
  const int size = RawElementSize(cases);
  cases.Add({RawBytes(cases, {2}, {3 * size, 3 * size})});
  cases.Add({RawBytes(cases, {}, {static_cast<int>(kShort) * size})});
  cases.Add({RawBytes(cases, {2, 2}, {size, size, size, size})});
  cases.RepeatWithEachFlagFlipped({"little_endian"});
  cases.Add({TextVector({"", ""})});
  cases.Add({Data({0})});
  cases.Add({RawBytes(cases, {2}, {size, 2 * size})});
  cases.Add({RawBytes(cases, {1}, {size + 1})});
}

void DecodePaddedRawCases(CaseSet& cases) {
  const int size = RawElementSize(cases);
  const judge::Real unit = size;
  cases.Add({RawBytes(cases, {4}, {3 * size, size, 0, 5 * size}), Scalar(3 * unit)});
  cases.Add({RawBytes(cases, {2, 2}, {1, size + 1, 2 * size - 1, 2 * size + 1}), Scalar(2 * unit)});
  cases.Add({RawBytes(cases, {}, {19 * size}), Scalar(kShort * unit)});
  cases.RepeatWithEachFlagFlipped({"little_endian"});
  cases.Add({Data({0}), Scalar(unit)});
  cases.Add({RawBytes(cases, {1}, {size}), Scalar(unit + 1)});
  cases.Add({RawBytes(cases, {1}, {size}), Scalar(-unit)});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs ByteCodingOps() {
  constexpr Domain kReadableFromBytes{kNumbers | kBools, kCompact, "numbers and bools"};
  return {
      {"EncodeBase64", Takes(kData).Gives(kData), kTextual, ShapeOfFirstInput, RunEncodeBase64,
       inputs::EncodeBase64Cases, Judged(judge::EncodeBase64)},
      {"DecodeBase64", Takes(kData).Gives(kData), kTextual, ShapeOfFirstInput, RunDecodeBase64,
       inputs::DecodeBase64Cases, Judged(judge::DecodeBase64)},
      {"DecodeRaw", Takes(kText).Gives(kData), kReadableFromBytes, ShapeOfDecodeRaw, RunDecodeRaw,
       inputs::DecodeRawCases, Judged(judge::DecodeRaw)},
      {"DecodePaddedRaw", Takes(kText, kIndices).Gives(kData), kReadableFromBytes,
       ShapeOfDecodePaddedRaw, RunDecodeRaw, inputs::DecodePaddedRawCases,
       Judged(judge::DecodePaddedRaw)},
  };
}

}  // namespace opcompat::kernels
