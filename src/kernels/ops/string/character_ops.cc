#include "base/text.h"
#include "kernels/op_family.h"
#include "kernels/ops/string/texts.h"
#include "kernels/ops/string/unicode.h"

// The ops that count, cut or change the characters of each string.
namespace opcompat::kernels {
namespace {

// The offset of each byte or each UTF-8 character, as the attr `unit` says, and then the size.
Indices UnitOffsets(const OpNode& node, const std::string& text) {
  const bool in_bytes = Choice(node, "unit", {"BYTE", "UTF8_CHAR"}) == "BYTE";
  Indices offsets;
  for (Int offset = 0; offset < std::ssize(text); ++offset) {
    if (in_bytes || !IsUtf8Continuation(text[offset])) offsets.push_back(offset);
  }
  offsets.push_back(std::ssize(text));
  return offsets;
}

Tensors RunStringLength(const KernelContext& context) {
  Indices lengths;
  for (const std::string& text : context.inputs[0].strings) {
    lengths.push_back(std::ssize(UnitOffsets(context.node, text)) - 1);
  }
  return {IndexTensor(context.dtype(), context.shape(), lengths)};
}

Shapes ShapeOfSubstr(const ShapeContext& context) {
  return {BroadcastShapes(context.shape(0), MergeShapes(context.shape(1), context.shape(2),
                                                        "the shapes of pos and len"))};
}

Tensors RunSubstr(const KernelContext& context) {
  Tensor texts = Broadcast(context.inputs[0], context.shape());
  const Indices positions = IndicesIn(Broadcast(context.inputs[1], context.shape()));
  const Indices lengths = IndicesIn(Broadcast(context.inputs[2], context.shape()));
  for (std::size_t i = 0; i < positions.size(); ++i) {
    std::string& text = texts.strings[i];
    const Indices offsets = UnitOffsets(context.node, text);
    const Int size = std::ssize(offsets) - 1;
    const Int first = CheckIndex(positions[i] < 0 ? positions[i] + size : positions[i], size + 1);
    const Int end = lengths[i] < 0 ? size : first + std::min(lengths[i], size - first);
    text = text.substr(offsets[first], offsets[end] - offsets[first]);
  }
  return {texts};
}

Tensors RunStringStrip(const KernelContext& context) {
  return {ChangeEachText(context.inputs[0], [](std::string text) {
    text.erase(text.find_last_not_of(kAsciiWhitespace) + 1);
    return text.erase(0, text.find_first_not_of(kAsciiWhitespace));
  })};
}

// Capital letters, and how far after them the small ones are.
struct LetterRange {
  Int first, last, distance;
};

// Knows ASCII, and the letters of Latin-1 and of Russian whose two cases pair one to one.
Int WithCase(Int code, bool is_upper) {
  constexpr std::array<LetterRange, 5> kRanges{
      {{'A', 'Z', 32}, {0xc0, 0xd6, 32}, {0xd8, 0xde, 32}, {0x401, 0x401, 80}, {0x410, 0x42f, 32}}};
  for (const LetterRange& range : kRanges) {
    for (const Int capital : {code, code - range.distance}) {
      if (capital >= range.first && capital <= range.last) {
        return is_upper ? capital : capital + range.distance;
      }
    }
  }
  if (code >= 0x80) throw NoKernel("the reference kernel does not know the case of U+{:04X}", code);
  return code;
}

template <bool kIsUpper>
Tensors RunChangeOfCase(const KernelContext& context) {
  const std::string encoding = context.node.String("encoding", "");
  if (!encoding.empty() && encoding != "utf-8")
    throw InvalidInput("encoding must be '' or 'utf-8'");
  return {ChangeEachText(context.inputs[0], [&](std::string_view rest) {
    std::string changed;
    while (!rest.empty()) {
      if (encoding.empty() && static_cast<unsigned char>(rest[0]) >= 0x80) {
        changed.push_back(rest[0]);
        rest.remove_prefix(1);
        continue;
      }
      const Int code = TakeCodePoint(rest, UnicodeForm::kUtf8).value_or(0xfffd);
      AppendCodePoint(changed, WithCase(code, kIsUpper), UnicodeForm::kUtf8);
    }
    return changed;
  })};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

// The bytes of `text`, or the characters that UnicodeDecodeWithOffsets finds in it.
std::vector<std::string> UnitsOf(const std::string& text, bool in_characters) {
  Index starts(text.size());
  std::iota(starts.begin(), starts.end(), 0);
  if (in_characters) {
    const AttrMap attrs{{"input_encoding", StringAttr("UTF-8")}, {"errors", StringAttr("strict")}};
    try {
      starts = Integers(ResultOf("UnicodeDecodeWithOffsets", attrs,
                                 {Filled(pb::DT_STRING, {}, TextElement(text))})[2]);
    } catch (const InvalidInput&) {
      throw UnspecifiedCall("the text is not UTF-8");
    }
  }
  starts.push_back(std::ssize(text));
  std::vector<std::string> units(starts.size() - 1);
  for (std::size_t n = 0; n < units.size(); ++n) {
    units[n].assign(text.begin() + starts[n], text.begin() + starts[n + 1]);
  }
  return units;
}

bool CountsCharacters(const Call& call) { return call.node.String("unit", "BYTE") != "BYTE"; }

Array StringLength(const Call& call) {
  return ForEachText(call[0], pb::DT_INT32, [&](const std::string& text) {
    return Position(std::ssize(UnitsOf(text, CountsCharacters(call))));
  });
}

Array Substr(const Call& call) {
  Require(call[1].shape == call[2].shape, "pos and len differ in shape");
  const Shape shape = BroadcastShape(call[0].shape, call[1].shape);
  if (call[1].rank() > 0 && call[1].shape != call[0].shape && shape.size() > 2) {
    throw UnspecifiedCall("it broadcasts in at most two dimensions");
  }
  return Build(pb::DT_STRING, shape, [&](const Index& index) {
    const auto units = UnitsOf(call[0].BroadcastAt(index).text, CountsCharacters(call));
    const Real given = call[1].BroadcastAt(index).real(),
               length = call[2].BroadcastAt(index).real();
    const auto size = static_cast<Real>(units.size());
    Require(std::abs(given) <= size, "pos is out of range");
    std::string part;
    Real place = given < 0 ? -size - given : -given;
    for (const std::string& unit : units) {
      if (place >= 0 && (length < 0 || place < length)) part += unit;
      ++place;
    }
    return TextElement(part);
  });
}

Array StringStrip(const Call& call) {
  return ForEachText(call[0], pb::DT_STRING, [](std::string_view text) {
    return TextElement(std::string(WithoutOuterWhitespace(text)));
  });
}

constexpr std::string_view kCapitalLetters =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞАБВГДЕЁЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ";
constexpr std::string_view kSmallLetters =
    "abcdefghijklmnopqrstuvwxyzàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþабвгдеёжзийклмнопрстуфхцчшщъыьэюя";

// Each letter of `from` becomes the one at the same offset of `to`.
Definition ChangeOfCase(std::string_view from, std::string_view to) {
  return Single([=](const Call& call) {
    const std::string encoding = call.node.String("encoding", "");
    const bool is_utf8 = encoding == "utf-8";
    Require(is_utf8 || encoding.empty(), "the encoding is not allowed");
    const std::string_view letters = is_utf8 ? from : from.substr(0, 26);
    return ForEachText(call[0], pb::DT_STRING, [&](const std::string& text) {
      std::string changed;
      for (const std::string& unit : UnitsOf(text, is_utf8)) {
        const std::size_t at = letters.find(unit);
        if (unit.size() > 1 && at == std::string::npos && to.find(unit) == std::string::npos) {
          throw UnspecifiedCall("a character is in none of the known alphabets");
        }
        changed += at == std::string::npos ? unit : to.substr(at, unit.size());
      }
      return TextElement(changed);
    });
  });
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

// Five characters, of each length that UTF-8 has.
constexpr const char* kMixedWidths = "aé€🙂z";

// One string for each of the first `count` byte values: that byte, `middle`, and that byte again.
Input EachByteAround(const std::string& middle, int count) {
  std::vector<std::string> texts(count, middle);
  for (int byte = 0; byte < count; ++byte) {
    texts[byte].insert(texts[byte].begin(), static_cast<char>(byte));
    texts[byte].push_back(static_cast<char>(byte));
  }
  return TextVector(texts);
}

void StringLengthCases(CaseSet& cases) {
  for (const char* unit : {"BYTE", "UTF8_CHAR"}) {
    const Attrs attrs = cases.Allows({"unit", unit}) ? Attrs{{"unit", unit}} : Attrs{};
    cases.Add({TextVector({"word", "", kMixedWidths, std::string(kLong, 'x')})}, attrs);
    for (const Shape& shape : std::vector<Shape>{{2, 19}, {}, {0}}) cases.Add({Data(shape)}, attrs);
  }
  cases.Add({TextVector(RandomByteStrings(cases, {1, 7, 40}))});
}

void SubstrCases(CaseSet& cases) {
  const judge::Real highest = judge::IntegerRangeOf(cases.node().Type("T")).highest;
  for (const char* unit : {"BYTE", "UTF8_CHAR"}) {
    const Attrs attrs = cases.Allows({"unit", unit}) ? Attrs{{"unit", unit}} : Attrs{};
    const Input words = TextVector({"first", kMixedWidths, {"a\0b\0c", 5}});
    cases.Add({words, Scalar(1), Scalar(3)}, attrs);
    cases.Add({words, Vector({0, -2, 4}), Vector({2, 1, 0})}, attrs);
    cases.Add({words, Matrix(1, {1, -4}), Matrix(1, {2, 3})}, attrs);
    cases.Add({TextScalar(kMixedWidths), Vector({0, 2, 3}), Vector({5, 1, 9})}, attrs);
    cases.Add({DistinctTexts({2, 3, 2}), Scalar(0), Scalar(1)}, attrs);
    for (const judge::Real position : {-6, -5, -2, 0, 2, 5, 6}) {
      for (const judge::Real length : {-1.0L, 0.0L, 9.0L, highest}) {
        cases.Add({words, Scalar(position), Scalar(length)}, attrs);
      }
    }
    cases.Add({Data({19}), Scalar(0), Scalar(1)}, attrs);
    cases.Add({Data({0}), Scalar(3), Scalar(1)}, attrs);
    cases.Add({words, Vector({0, 0, 0}), Scalar(1)}, attrs);
    cases.Add({words, Vector({0, 0}), Vector({1, 1})}, attrs);
  }
}

void StringStripCases(CaseSet& cases) {
  cases.Add({TextVector({" two words\n", "", " \t\r\n", "\t\tx", "x  "})});
  cases.Add({EachByteAround("x", 256)});
  for (const Shape& shape : std::vector<Shape>{{2, 3}, {}, {0}}) cases.Add({Data(shape)});
}

void ChangeOfCaseCases(CaseSet& cases) {
  for (const char* encoding : {"", "utf-8"}) {
    const Attrs attrs{{"encoding", encoding}};
    cases.Add({TextVector({"Mixed CASE, 42", "", std::string(judge::kCapitalLetters),
                           std::string(judge::kSmallLetters)})},
              attrs);
    cases.Add({EachByteAround("aZ", 128)}, attrs);
    for (const Shape& shape : std::vector<Shape>{{2, 3}, {}, {0}}) cases.Add({Data(shape)}, attrs);
  }
  cases.Add({EachByteAround("aZ", 256)});
  cases.Add({TextScalar("a")}, {{"encoding", "utf-16"}});
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs CharacterOps() {
  const ArgRoles unary = Takes(kData).Gives(kData);
  return {
      {"StringLength", Takes(kData).Gives(kIndices), kTextual, ShapeOfFirstInput, RunStringLength,
       inputs::StringLengthCases, ByLaw(judge::StringLength)},
      {"Substr", Takes(kData, kIndices, kIndices).Gives(kData), kTextual, ShapeOfSubstr, RunSubstr,
       inputs::SubstrCases, Judged(judge::Substr)},
      {"StringStrip", unary, kTextual, ShapeOfFirstInput, RunStringStrip, inputs::StringStripCases,
       Judged(judge::StringStrip)},
      {"StringLower", unary, kTextual, ShapeOfFirstInput, RunChangeOfCase<false>,
       inputs::ChangeOfCaseCases,
       Judged(judge::ChangeOfCase(judge::kCapitalLetters, judge::kSmallLetters))},
      {"StringUpper", unary, kTextual, ShapeOfFirstInput, RunChangeOfCase<true>,
       inputs::ChangeOfCaseCases,
       Judged(judge::ChangeOfCase(judge::kSmallLetters, judge::kCapitalLetters))},
  };
}

}  // namespace opcompat::kernels
