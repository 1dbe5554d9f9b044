#include "base/text.h"
#include "kernels/core/algorithms/segments.h"
#include "kernels/judge/segments.h"
#include "kernels/op_family.h"
#include "kernels/ops/string/texts.h"

// The ops that split strings into tokens, and that join tokens into n-grams.
namespace opcompat {
namespace {

using Tokens = std::vector<std::string>;

}  // namespace
}  // namespace opcompat

namespace opcompat::kernels {
namespace {

Shapes ShapeOfStringSplit(const ShapeContext& context) {
  context.WithRank(0, 1);
  context.WithRank(1, 0);
  return {Shape{kUnknownSize, 2}, Shape{kUnknownSize}, Shape{2}};
}

// An empty string has no tokens, not even an empty one.
Tokens SplitAtAnyOf(std::string_view text, std::string_view delimiters, const OpNode& node) {
  Tokens tokens;
  if (text.empty() || delimiters.empty()) {
    for (const char byte : text) tokens.emplace_back(1, byte);
    return tokens;
  }
  for (std::size_t first = 0, end = 0; end != std::string::npos; first = end + 1) {
    end = text.find_first_of(delimiters, first);
    tokens.emplace_back(text.substr(first, end - first));
  }
  if (node.Bool("skip_empty", true)) std::erase(tokens, "");
  return tokens;
}

// As Python's str.split does, where an empty separator stands for None.
Tokens SplitAtSeparator(std::string_view text, std::string_view separator, const OpNode& node) {
  const Int most_splits = node.Int("maxsplit");
  Tokens tokens;
  while (true) {
    if (separator.empty()) {
      text.remove_prefix(std::min(text.find_first_not_of(kAsciiWhitespace), text.size()));
      if (text.empty()) return tokens;
    }
    std::size_t end =
        separator.empty() ? text.find_first_of(kAsciiWhitespace) : text.find(separator);
    if (std::ssize(tokens) == most_splits) end = std::string::npos;
    tokens.emplace_back(text.substr(0, end));
    if (end == std::string::npos) return tokens;
    text.remove_prefix(end + separator.size());
  }
}

template <Tokens (*kSplit)(std::string_view, std::string_view, const OpNode&)>
Tensors RunStringSplit(const KernelContext& context) {
  const Tokens& texts = context.inputs[0].strings;
  Tokens values;
  Indices indices;
  Int width = 0;
  for (Int row = 0; row < std::ssize(texts); ++row) {
    Int column = 0;
    for (std::string& token : kSplit(texts[row], context.inputs[1].strings[0], context.node)) {
      indices.insert(indices.end(), {row, column++});
      values.push_back(std::move(token));
    }
    width = std::max(width, column);
  }
  const Int count = std::ssize(values);
  return {IndexTensor(context.dtype(0), {count, 2}, indices),
          TextTensor({count}, std::move(values)),
          IndexTensor(context.dtype(2), {2}, {std::ssize(texts), width})};
}

Shapes ShapeOfNGrams(const ShapeContext& context) {
  context.WithRank(0, 1);
  for (const Int width : context.node().Ints("ngram_widths")) AtLeast(width, 1, "a width");
  return {Shape{kUnknownSize}, context.WithRank(1, 1)};
}

// Appends each run of `width` tokens, after `padding` tokens are added at both ends.
void AppendNGrams(const OpNode& node, Tokens tokens, Int width, Int padding, Tokens& ngrams) {
  // So that huge widths are refused before they are built.
  NumElements({std::ssize(tokens) + NumElements({padding, 2}), width});
  tokens.insert(tokens.begin(), padding, node.String("left_pad"));
  tokens.insert(tokens.end(), padding, node.String("right_pad"));
  for (auto first = tokens.begin(); tokens.end() - first >= width; ++first) {
    ngrams.push_back(Join({first, first + width}, node.String("separator")));
  }
}

Tensors RunNGrams(const KernelContext& context) {
  const OpNode& node = context.node;
  const Tokens& data = context.inputs[0].strings;
  const Indices splits = IndicesIn(context.inputs[1]);
  SegmentIdsOfSplits(splits, std::ssize(data));
  const Int padding = node.Int("pad_width");
  Tokens ngrams;
  Indices ngram_splits{0};
  for (std::size_t row = 1; row < splits.size(); ++row) {
    const Tokens tokens(data.begin() + splits[row - 1], data.begin() + splits[row]);
    for (const Int width : node.Ints("ngram_widths")) {
      AppendNGrams(node, tokens, width, padding < 0 ? width - 1 : std::min(padding, width - 1),
                   ngrams);
    }
    const bool is_short = !tokens.empty() && std::ssize(ngrams) == ngram_splits.back();
    if (is_short && node.Bool("preserve_short_sequences")) {
      const Int both_ends = NumElements({AtLeast(padding, 0, "pad_width"), 2});
      AppendNGrams(node, tokens, std::ssize(tokens) + both_ends, padding, ngrams);
    }
    ngram_splits.push_back(std::ssize(ngrams));
  }
  return {TextTensor({std::ssize(ngrams)}, ngrams),
          IndexTensor(context.dtype(1), context.shape(1), ngram_splits)};
}

}  // namespace
}  // namespace opcompat::kernels

namespace opcompat::judge {
namespace {

Tokens TokensBetweenBytes(const std::string& text, const std::string& delimiters,
                          const Call& call) {
  const bool skips_empty = call.node.Bool("skip_empty", true);
  Tokens tokens;
  bool is_open = false;
  for (const char byte : text) {
    if (std::ranges::count(delimiters, byte) == 0) {
      if (!is_open || delimiters.empty()) tokens.emplace_back();
      tokens.back().push_back(byte);
      is_open = true;
    } else {
      if (!skips_empty) tokens.resize(tokens.size() + (is_open ? 1 : 2));
      is_open = !skips_empty;
    }
  }
  return tokens;
}

Tokens TokensBetweenSeparators(const std::string& text, const std::string& separator,
                               const Call& call) {
  const std::int64_t limit = call.node.Int("maxsplit");
  if (limit == 0 && separator.empty()) throw UnspecifiedCall("the text may be stripped or not");
  Tokens tokens(separator.empty() ? 0 : 1);
  bool follows_space = true;
  for (const char byte : text) {
    const bool is_last = limit >= 0 && std::ssize(tokens) > limit;
    if (separator.empty() && !is_last) {
      const bool starts_token = std::exchange(follows_space, IsWhitespaceByte(byte));
      if (follows_space) continue;
      if (starts_token) tokens.emplace_back();
    }
    tokens.back().push_back(byte);
    if (!separator.empty() && !is_last && tokens.back().ends_with(separator)) {
      tokens.back().resize(tokens.back().size() - separator.size());
      tokens.emplace_back();
    }
  }
  return tokens;
}

Array TokenVector(const Tokens& tokens) {
  return Build(pb::DT_STRING, {std::ssize(tokens)},
               [&](const Index& index) { return TextElement(tokens[index[0]]); });
}

Definition StringSplit(Tokens (*split)(const std::string&, const std::string&, const Call&)) {
  return [=](const Call& call) {
    Require(call[0].rank() == 1, "the input must be a vector");
    const std::string& separator = Scalar(call[1]).text;
    Index places, dense{0, 0};
    Tokens values;
    for (const Element& element : call[0].elements) {
      const Tokens tokens = split(element.text, separator, call);
      ForEachIndex({std::ssize(tokens)}, [&](const Index& column) {
        places.insert(places.end(), {dense[0], column[0]});
        values.push_back(tokens[column[0]]);
      });
      dense = {dense[0] + 1, std::max(dense[1], std::ssize(tokens))};
    }
    Array indices = ArrayOfIntegers(pb::DT_INT64, places);
    indices.shape = {std::ssize(values), 2};
    return Arrays{indices, TokenVector(values), ArrayOfIntegers(pb::DT_INT64, dense)};
  };
}

Arrays NGrams(const Call& call) {
  const Index splits = SegmentSplits(call[1], call[0]);
  const std::int64_t pad_width = call.node.Int("pad_width");
  Tokens ngrams;
  Index ends{0};
  for (std::size_t row = 0; row + 1 < splits.size(); ++row) {
    const std::int64_t begin = splits[row], end = splits[row + 1];
    // Places before and after the row stand for padding.
    const auto add = [&](std::int64_t first, std::int64_t width) {
      Tokens parts(NumElements({width}));
      for (std::string& part : parts) {
        const bool is_inside = first >= begin && first < end;
        part = is_inside ? call[0].elements[first].text
                         : call.node.String(first < begin ? "left_pad" : "right_pad");
        ++first;
      }
      ngrams.push_back(TextsWithSeparator(parts, call.node.String("separator")));
    };
    for (const std::int64_t width : call.node.Ints("ngram_widths")) {
      Require(width > 0, "a width is not positive");
      const std::int64_t margin = pad_width >= 0 && pad_width < width ? pad_width : width - 1;
      for (std::int64_t at = begin - margin; at + width <= end + margin; ++at) add(at, width);
    }
    if (call.node.Bool("preserve_short_sequences") && end > begin &&
        std::ssize(ngrams) == ends.back()) {
      if (pad_width < 0) throw UnspecifiedCall("there is no width to take the padding from");
      add(begin - pad_width, end - begin + 2 * pad_width);
    }
    ends.push_back(std::ssize(ngrams));
  }
  return {TokenVector(ngrams), ArrayOfIntegers(call[1].dtype, ends)};
}

}  // namespace
}  // namespace opcompat::judge

namespace opcompat::inputs {
namespace {

void AddSplitCases(CaseSet& cases, const Attrs& attrs) {
  const Input sentences = TextVector(
      {"one two", "a,b,,c", "", " \t a \n b\r", ",", "x,;y;,z,;", "é,,,é", "end ", {"a\0b c", 5}});
  // Short strings of few bytes put separators next to each other and at both ends.
  Tokens random_texts(19);
  for (std::string& text : random_texts) {
    text.resize(cases.random().Whole(0, 7));
    for (char& byte : text) byte = cases.random().Pick<char>({'a', ' ', ',', ',', ';'});
  }
  for (const std::string& separator : Tokens{" ", ",", ",;", ",,", "", "é", {"\0", 1}}) {
    cases.Add({sentences, TextScalar(separator)}, attrs);
    cases.Add({TextVector(random_texts), TextScalar(separator)}, attrs);
  }
}

void StringSplitCases(CaseSet& cases) {
  AddSplitCases(cases, {});
  for (const Attr& attr :
       Attrs{{"skip_empty", false}, {"maxsplit", 0}, {"maxsplit", 1}, {"maxsplit", 2}}) {
    if (cases.Allows(attr)) AddSplitCases(cases, {attr});
  }
  cases.Add({Data({0}), TextScalar(",")});
  cases.Add({Data({2, 2}), TextScalar(",")});
  cases.Add({Data({2}), TextVector({",", ";"})});
}

void NGramCases(CaseSet& cases) {
  const auto attrs = [](const Shape& widths, int padding, bool preserves, const char* separator) {
    return Attrs{{"ngram_widths", widths}, {"pad_width", padding},
                 {"separator", separator}, {"left_pad", "<"},
                 {"right_pad", ">>"},      {"preserve_short_sequences", preserves}};
  };
  for (const Shape& widths : std::vector<Shape>{{2}, {1}, {3, 1}, {2, 4}, {6}}) {
    for (const int padding : {0, 1, 2, -1}) {
      for (const bool preserves : {false, true}) {
        cases.Add({DistinctTexts({10}), Vector({0, 4, 4, 5, 7, 10})},
                  attrs(widths, padding, preserves, "|"));
      }
    }
  }
  for (const char* separator : {"", ", "}) {
    cases.Add({Data({19}), Vector({0, 7, 19})}, attrs({3}, 1, false, separator));
  }
  for (const int padding : {0, 1}) {
    cases.Add({Data({0}), Vector({0, 0})}, attrs({2}, padding, true, "|"));
  }
  cases.Add({Data({0}), Vector({0})}, attrs({2}, 0, false, "|"));
  cases.Add({Data({2}), Vector({0, 3})}, attrs({2}, 0, false, "|"));
  cases.Add({Data({2, 2}), Vector({0, 2})}, attrs({2}, 0, false, "|"));
}

}  // namespace
}  // namespace opcompat::inputs

namespace opcompat::kernels {

OpSpecs TokenOps() {
  const ArgRoles split = Takes(kData, kData).Gives(kIndices, kData, kIndices);
  return {
      {"StringSplit", split, kTextual, ShapeOfStringSplit, RunStringSplit<SplitAtAnyOf>,
       inputs::StringSplitCases, Judged(judge::StringSplit(judge::TokensBetweenBytes))},
      {"StringSplitV2", split, kTextual, ShapeOfStringSplit, RunStringSplit<SplitAtSeparator>,
       inputs::StringSplitCases, Judged(judge::StringSplit(judge::TokensBetweenSeparators))},
      {"StringNGrams", Takes(kData, kIndices).Gives(kData, kIndices), kTextual, ShapeOfNGrams,
       RunNGrams, inputs::NGramCases, Judged(judge::NGrams)},
  };
}

}  // namespace opcompat::kernels
