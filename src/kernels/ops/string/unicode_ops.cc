#include "kernels/core/algorithms/segments.h"
#include "kernels/judge/segments.h"
#include "kernels/op_family.h"
#include "kernels/ops/string/texts.h"
#include "kernels/ops/string/unicode.h"

namespace opcompat::kernels {
namespace {

UnicodeForm UnicodeFormIn(const OpNode& node, std::string_view attr) {
  const std::string name = Choice(node, attr, {"UTF-8", "UTF-16-BE", "UTF-32-BE"});
  if (name == "UTF-8") return UnicodeForm::kUtf8;
  return name == "UTF-16-BE" ? UnicodeForm::kUtf16 : UnicodeForm::kUtf32;
}

Int ReplacementChar(const OpNode& node) {
  const Int code = node.Int("replacement_char");
  if (!IsUnicodeScalar(code)) throw InvalidInput("replacement_char {} is no character", code);
  return code;
}

// What the op puts in the place of an invalid character.
std::optional<Int> AfterUnicodeError(const OpNode& node) {
  const std::string errors = Choice(node, "errors", {"replace", "ignore", "strict"});
  if (errors == "strict") throw InvalidInput("the input is not valid Unicode");
  return errors == "replace" ? std::optional(ReplacementChar(node)) : std::nullopt;
}

Shapes ShapeOfUnicodeEncode(const ShapeContext& context) {
  context.WithRank(0, 1);
  const Int splits = context.WithRank(1, 1)[0];
  return {Shape{IsKnown(splits) ? AtLeast(splits, 1, "the number of splits") - 1 : kUnknownSize}};
}

Tensors RunUnicodeEncode(const KernelContext& context) {
  const UnicodeForm form = UnicodeFormIn(context.node, "output_encoding");
  const Indices codes = IndicesIn(context.inputs[0]);
  const Indices rows = SegmentIdsOfSplits(IndicesIn(context.inputs[1]), std::ssize(codes));
  Tensor texts = Tensor::Zeros(pb::DT_STRING, context.shape());
  for (std::size_t i = 0; i < codes.size(); ++i) {
    const auto code = IsUnicodeScalar(codes[i]) ? codes[i] : AfterUnicodeError(context.node);
    if (code) AppendCodePoint(texts.strings[rows[i]], *code, form);
  }
  return {texts};
}

Shapes ShapeOfUnicodeDecode(const ShapeContext& context) {
  Shapes shapes(context.node().op->output_arg_size(), Shape{kUnknownSize});
  if (context.shape(0)) shapes[0] = Shape{AddSizes(ProductOf(*context.shape(0)), 1)};
  return shapes;
}

Tensors RunUnicodeDecode(const KernelContext& context) {
  const UnicodeForm form = UnicodeFormIn(context.node, "input_encoding");
  const bool replaces_controls = context.node.Bool("replace_control_characters");
  Indices splits{0}, codes, starts;
  for (const std::string& text : context.inputs[0].strings) {
    for (std::string_view rest = text; !rest.empty();) {
      const Int start = rest.data() - text.data();
      std::optional<Int> code = TakeCodePoint(rest, form);
      if (!code) {
        code = AfterUnicodeError(context.node);
      } else if (replaces_controls && *code < ' ') {
        code = ReplacementChar(context.node);
      }
      if (!code) continue;
      codes.push_back(*code);
      starts.push_back(start);
    }
    splits.push_back(std::ssize(codes));
  }
  Tensors outputs{IndexTensor(context.dtype(0), context.shape(0), splits),
                  IndexTensor(context.dtype(1), {std::ssize(codes)}, codes)};
  if (context.output_dtypes.size() > 2) {
    outputs.push_back(IndexTensor(context.dtype(2), {std::ssize(starts)}, starts));
  }
  return outputs;
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// One way to write a character: the bits of its code, less `bias`, take the places of the dots.
struct BitPattern {
  std::string_view encoding;
  std::int64_t first, last, bias;
  std::string_view bits;
};

constexpr std::array<BitPattern, 7> kBitPatterns{{
    {"UTF-8", 0, 0x7f, 0, "0......."},
    {"UTF-8", 0x80, 0x7ff, 0, "110.....10......"},
    {"UTF-8", 0x800, 0xffff, 0, "1110....10......10......"},
    {"UTF-8", 0x10000, 0x10ffff, 0, "11110...10......10......10......"},
    {"UTF-16-BE", 0, 0xffff, 0, "................"},
    {"UTF-16-BE", 0x10000, 0x10ffff, 0x10000, "110110..........110111.........."},
    {"UTF-32-BE", 0, 0x10ffff, 0, "00000000000....................."},
}};

bool IsSurrogate(std::int64_t code) { return code / 0x800 == 0xd800 / 0x800; }

// Unicode reserves these for internal use. An encoder may keep them or treat them as errors.
bool IsNoncharacter(std::int64_t code) {
  return (code >= 0xfdd0 && code <= 0xfdef) || (code % 0x10000 >= 0xfffe && code <= 0x10ffff);
}

std::string KnownEncoding(const Call& call, std::string_view attr) {
  std::string encoding = call.node.String(attr);
  if (std::ranges::count(kBitPatterns, encoding, &BitPattern::encoding) == 0) {
    throw UnspecifiedCall("an unknown encoding");
  }
  return encoding;
}

// Empty if `code` is not a valid character.
std::string EncodedCharacter(std::int64_t code, std::string_view encoding) {
  std::string bytes;
  for (const BitPattern& pattern : kBitPatterns) {
    const bool fits = code >= pattern.first && code <= pattern.last && !IsSurrogate(code);
    if (pattern.encoding != encoding || !fits) continue;
    std::string bits(pattern.bits);
    const auto dots = static_cast<int>(std::ranges::count(bits, '.'));
    for (const char digit : BinaryDigitsOf(code - pattern.bias, dots)) bits[bits.find('.')] = digit;
    for (std::size_t at = 0; at < bits.size(); at += 8) {
      bytes.push_back(static_cast<char>(ValueOfBinaryDigits(bits.substr(at, 8))));
    }
  }
  return bytes;
}

Array UnicodeEncode(const Call& call) {
  const std::string encoding = KnownEncoding(call, "output_encoding");
  const std::string errors = call.node.String("errors");
  const std::string replacement =
      errors == "replace" ? EncodedCharacter(call.node.Int("replacement_char"), encoding) : "";
  const Index splits = SegmentSplits(call[1], call[0]);
  return Build(pb::DT_STRING, {std::ssize(splits) - 1}, [&](const Index& row) {
    std::string text, without_noncharacters;
    for (std::int64_t n = splits[row[0]]; n < splits[row[0] + 1]; ++n) {
      const auto code = static_cast<std::int64_t>(call[0].elements[n].real());
      const std::string bytes = EncodedCharacter(code, encoding);
      if (errors == "strict" && IsNoncharacter(code)) throw UnspecifiedCall("a noncharacter");
      Require(errors != "strict" || !bytes.empty(), "a code is that of no character");
      text += bytes.empty() ? replacement : bytes;
      without_noncharacters += bytes.empty() || IsNoncharacter(code) ? replacement : bytes;
    }
    if (text == without_noncharacters) return TextElement(text);
    return Either(TextElement(text), TextElement(without_noncharacters));
  });
}

struct LeadingCharacter {
  std::size_t length = 0;
  // Absent if the bytes are only the start of a character, or not even that.
  std::optional<std::int64_t> code{};
};

// Reads a code through each pattern, and keeps the one whose encoding agrees longest with the text.
// So one error spans as much as could start a character, which is what Unicode recommends.
LeadingCharacter LeadingCharacterOf(const std::string& text, std::string_view encoding) {
  const std::size_t unit = EncodedCharacter(0, encoding).size();
  std::string bits;
  for (const char byte : text.substr(0, 4))
    bits += BinaryDigitsOf(static_cast<std::uint8_t>(byte), 8);
  LeadingCharacter best{.length = std::min(unit, text.size())};
  for (const BitPattern& pattern : kBitPatterns) {
    if (pattern.encoding != encoding) continue;
    std::string digits;
    for (std::size_t n = 0; n < pattern.bits.size(); ++n) {
      if (pattern.bits[n] == '.') digits.push_back(n < bits.size() ? bits[n] : '0');
    }
    const auto code = static_cast<std::int64_t>(ValueOfBinaryDigits(digits)) + pattern.bias;
    const std::string bytes = EncodedCharacter(code, encoding);
    if (!bytes.empty() && text.starts_with(bytes)) return {bytes.size(), code};
    const std::size_t common = std::ranges::mismatch(bytes, text).in1 - bytes.begin();
    best.length = std::max(best.length, common / unit * unit);
  }
  return best;
}

Arrays UnicodeDecodeWithOffsets(const Call& call) {
  const std::string encoding = KnownEncoding(call, "input_encoding");
  const std::string errors = call.node.String("errors");
  Index splits{0}, codes, starts;
  for (const Element& element : call[0].elements) {
    for (std::size_t at = 0; at < element.text.size();) {
      const auto [length, code] = LeadingCharacterOf(element.text.substr(at, 4), encoding);
      Require(code || errors != "strict", "the text is ill-formed");
      const bool is_control =
          code && *code <= 0x1f && call.node.Bool("replace_control_characters", false);
      if (is_control && errors == "ignore") throw UnspecifiedCall("it may be replaced or dropped");
      if (code || errors == "replace") {
        codes.push_back(code && !is_control ? *code : call.node.Int("replacement_char"));
        starts.push_back(static_cast<std::int64_t>(at));
      }
      at += length;
    }
    splits.push_back(std::ssize(codes));
  }
  return {ArrayOfIntegers(call.node.Type("Tsplits", pb::DT_INT64), splits),
          ArrayOfIntegers(pb::DT_INT32, codes), ArrayOfIntegers(pb::DT_INT64, starts)};
}

Arrays UnicodeDecode(const Call& call) {
  Arrays outputs = UnicodeDecodeWithOffsets(call);
  outputs.pop_back();
  return outputs;
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

constexpr std::array kUnicodeEncodings{"UTF-8", "UTF-16-BE", "UTF-32-BE"};
constexpr std::array kUnicodeErrorModes{"replace", "ignore", "strict"};

// The characters at each place where an encoding changes its length, and some random ones.
Shape BoundaryCharacters(CaseSet& cases) {
  Shape codes{'a',   0,      0x1f,   ' ',    0x7f,   0x80,    0x7ff,
              0x800, 0xd7ff, 0xe000, 0xfeff, 0xfffd, 0x10000, 0x10fffd};
  for (const std::int64_t plane : {0, 0, 0, 1, 2, 16}) {
    codes.push_back(plane * 0x10000 + cases.random().Whole(0, 0xd7ff));
  }
  return codes;
}

void UnicodeEncodeCases(CaseSet& cases) {
  const Shape codes = BoundaryCharacters(cases);
  const auto count = static_cast<judge::Real>(codes.size());
  std::vector<judge::Number> values;
  for (const std::int64_t code : codes) values.emplace_back(static_cast<judge::Real>(code));
  for (const char* encoding : kUnicodeEncodings) {
    for (const char* errors : kUnicodeErrorModes) {
      Attrs attrs{{"output_encoding", encoding}, {"errors", errors}};
      cases.Add({VectorOf(values), Vector({0, 3, 3, 9, count})}, attrs);
      cases.Add({Vector({0xfdd0, 'a', 0xffff, 0x10ffff}), Vector({0, 2, 3, 4})}, attrs);
      for (const judge::Real wrong : {-1, 0xd800, 0xdfff, 0x110000}) {
        cases.Add({Vector({'a', wrong, 'b'}), Vector({0, 3})}, attrs);
      }
      attrs.emplace_back("replacement_char", 0x1f642);
      cases.Add({Vector({0x110000, 0xfffd}), Vector({0, 2})}, attrs);
    }
  }
  const Attrs utf8{{"output_encoding", "UTF-8"}};
  cases.Add({Vector({}), Vector({0})}, utf8);
  cases.Add({Vector({}), Vector({0, 0})}, utf8);
  cases.Add({Vector({'a'}), Vector({0, 2})}, utf8);
  cases.Add({Vector({'a', 'b'}), Vector({0, 2, 1, 2})}, utf8);
}

// Stray and missing code units, overlong forms, surrogates and numbers past the end of Unicode.
std::vector<std::string> IllFormedTexts(std::string_view encoding) {
  using namespace std::string_literals;
  if (encoding == "UTF-8") {
    return {"x\xffy",   "\x80z",        "x\xe2\x82y",   "x\xf0\x9f\x99",
            "\xc0\x80", "\xe0\x9f\xbf", "\xed\xa0\x80", "\xf4\x90\x80\x80"};
  }
  if (encoding == "UTF-16-BE") return {"\0x\xd8\0\0y"s, "\xdc\0\0y"s, "\0x\xd8\0"s, "\0x\0"s};
  return {"\0\x11\0\0\0\0\0y"s, "\0\0\xd8\0"s, "\0\0\0x\0\0"s};
}

void UnicodeDecodeCases(CaseSet& cases) {
  for (const char* encoding : kUnicodeEncodings) {
    std::vector<std::string> texts(4);
    const Shape codes = BoundaryCharacters(cases);
    for (std::size_t n = 0; n < codes.size(); ++n) {
      texts[n < 5 ? 0 : 2 + n % 2] += judge::EncodedCharacter(codes[n], encoding);
    }
    for (const char* errors : kUnicodeErrorModes) {
      Attrs attrs{{"input_encoding", encoding}, {"errors", errors}};
      cases.Add({Strings({2, 2}, texts)}, attrs);
      for (const std::string& text : IllFormedTexts(encoding)) cases.Add({TextScalar(text)}, attrs);
      attrs.emplace_back("replacement_char", int{'?'});
      cases.Add({TextVector(IllFormedTexts(encoding))}, attrs);
      attrs.emplace_back("replace_control_characters", true);
      cases.Add({TextVector(texts)}, attrs);
    }
  }
  cases.Add({Data({0})}, {{"input_encoding", "UTF-8"}});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs UnicodeOps() {
  return {
      {"UnicodeEncode", Takes(kIndices, kIndices).Gives(kData), kTextual, ShapeOfUnicodeEncode,
       RunUnicodeEncode, inputs::UnicodeEncodeCases, Judged(judge::UnicodeEncode)},
      {"UnicodeDecode", Takes(kData).Gives(kIndices, kIndices), kTextual, ShapeOfUnicodeDecode,
       RunUnicodeDecode, inputs::UnicodeDecodeCases, Judged(judge::UnicodeDecode)},
      {"UnicodeDecodeWithOffsets", Takes(kData).Gives(kIndices, kIndices, kIndices), kTextual,
       ShapeOfUnicodeDecode, RunUnicodeDecode, inputs::UnicodeDecodeCases,
       Judged(judge::UnicodeDecodeWithOffsets)},
  };
}

}  // namespace opcompat::kernels
