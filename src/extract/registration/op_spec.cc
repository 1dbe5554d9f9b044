#include "extract/registration/op_spec.h"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>
#include <charconv>
#include <set>
#include <span>
#include <unordered_map>

#include "base/error.h"
#include "base/text.h"
#include "pbtxt/text_reader.h"
#include "registry/dtype.h"

namespace opcompat {
namespace {

constexpr std::string_view kSpecBlanks = " \t\n\v\f\r";

// Reads a spec from left to right, skipping the whitespace after each token.
class SpecScanner {
 public:
  explicit SpecScanner(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }

  bool Take(std::string_view literal) {
    if (!rest_.starts_with(literal)) return false;
    Advance(literal.size());
    return true;
  }

  // Consumes a letter followed by letters, digits and underscores. Returns "" if no letter is next.
  std::string_view TakeWord() {
    if (rest_.empty() || std::isalpha(static_cast<unsigned char>(rest_[0])) == 0) return {};
    const auto end = std::ranges::find_if(
        rest_, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
    return Advance(end - rest_.begin());
  }

  // Consumes `word(` and returns true if that comes next.
  bool TakeOpening(std::string_view word) {
    SpecScanner ahead = *this;
    if (ahead.TakeWord() != word || !ahead.Take("(")) return false;
    *this = ahead;
    return true;
  }

  // Consumes `name:` and returns the name if that comes next. Otherwise returns "".
  std::string_view TakeLabel() {
    SpecScanner ahead = *this;
    const std::string_view name = ahead.TakeWord();
    if (name.empty() || !ahead.Take(":")) return {};
    *this = ahead;
    return name;
  }

  bool IsAtQuote() const { return rest_.starts_with('"') || rest_.starts_with('\''); }

  // Consumes a quoted string and returns it with its quotes.
  std::string_view TakeQuoted() {
    Require(IsAtQuote(), "a string in quotes");
    std::size_t end = 1;
    while (end < rest_.size() && rest_[end] != rest_[0]) end += rest_[end] == '\\' ? 2 : 1;
    Require(end < rest_.size(), "a string that is closed");
    return Advance(end + 1);
  }

  std::int64_t TakeInteger() {
    std::int64_t number = 0;
    const auto [end, failure] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    Require(failure == std::errc(), "a whole number");
    Advance(end - rest_.data());
    return number;
  }

  void Require(bool is_met, std::string_view expected) const {
    if (is_met) return;
    if (rest_.empty()) throw Error("expected {} at its end", expected);
    throw Error("expected {} at '{}'", expected, Abbreviate(rest_, 40));
  }

 private:
  std::string_view Advance(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kSpecBlanks, size), rest_.size()));
    return taken;
  }

  std::string_view rest_;
};

// TensorFlow's parser accepts any byte inside quotes, but protobuf's rejects an unescaped line
// break.
std::string WithLineBreaksEscaped(std::string_view text) {
  std::string escaped;
  char quote = 0;
  bool follows_backslash = false;
  for (const char c : text) {
    escaped += quote != 0 && c == '\n' ? std::string("\\n") : std::string(1, c);
    if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
    } else if (c == quote && !follows_backslash) {
      quote = 0;
    }
    follows_backslash = c == '\\' && !follows_backslash;
  }
  return escaped;
}

// `text` is a value in text format: 3, 'SAME', [DT_FLOAT], { unknown_rank: true }.
pb::AttrValue ParseSpecValue(std::string_view text, std::string_view element_type, bool is_list) {
  static const std::set<std::string_view> kNamedByInitial{"string", "int", "float", "bool"};
  const std::string_view field =
      kNamedByInitial.contains(element_type) ? element_type.substr(0, 1) : element_type;
  std::string message = fmt::format("{}: {}", field, WithLineBreaksEscaped(text));
  if (is_list) message = "list { " + message + " }";
  const bool has_brackets = text.starts_with('[') && Trim(text).ends_with(']');
  pb::AttrValue value;
  if (has_brackets != is_list || !TryParseText(message, value)) {
    throw Error("'{}' is not {} {}", Abbreviate(text, 40),
                is_list ? "a list of values of type" : "a value of type", element_type);
  }
  return value;
}

std::string ForkDtypeKey(std::string_view short_name) {
  return "DT_" + boost::to_upper_copy(std::string(short_name));
}

std::optional<pb::DataType> FindDtype(std::string_view name, const TypeClasses& classes) {
  const auto declared = name == Lowercase(name) ? classes.find(ForkDtypeKey(name)) : classes.end();
  return declared == classes.end() ? DtypeFromShortName(name) : declared->second.front();
}

// Replaces each fork-only dtype in a default value, such as DT_POSIT16, with its stand-in number.
std::string WithForkDtypesAsNumbers(std::string_view text, const TypeClasses& classes) {
  std::string replaced(text);
  // Iterate in reverse order, so that a name is replaced before any name that is a prefix of it.
  for (auto named = classes.rbegin(); named != classes.rend(); ++named) {
    if (!named->first.starts_with("DT_")) continue;
    boost::replace_all(replaced, named->first, std::to_string(named->second.front()));
  }
  return replaced;
}

bool AllowTypeClass(std::string_view name, const TypeClasses& classes, pb::AttrDef& attr) {
  const auto found = classes.find(name);
  if (found == classes.end()) return false;
  for (const pb::DataType dtype : found->second) {
    attr.mutable_allowed_values()->mutable_list()->add_type(dtype);
  }
  return true;
}

void AllowDtypes(SpecScanner& scanner, const TypeClasses& classes, pb::AttrDef& attr) {
  const std::string_view name = scanner.TakeWord();
  scanner.Require(!name.empty(), "a dtype");
  if (const std::optional<pb::DataType> dtype = FindDtype(name, classes)) {
    attr.mutable_allowed_values()->mutable_list()->add_type(*dtype);
  } else if (!AllowTypeClass(name, classes, attr)) {
    std::vector<std::string> known;
    for (const pb::DataType other : AllDtypes()) known.push_back(DtypeShortName(other));
    const std::string nearest = DidYouMean(name, known);
    throw Error(
        "'{}' is not a dtype{}", name,
        nearest.empty() ? "; if your fork has it, say so with -D " + ForkDtypeKey(name) : nearest);
  }
}

// Consumes and returns the attr's element type, and sets the allowed values of `attr`.
std::string_view TakeElementType(SpecScanner& scanner, const TypeClasses& classes,
                                 pb::AttrDef& attr) {
  static const std::set<std::string_view> kPlainTypes{"string", "int",   "float",  "bool",
                                                      "type",   "shape", "tensor", "func"};
  if (!scanner.Take("{")) {
    const SpecScanner start = scanner;
    const std::string_view word = scanner.TakeWord();
    if (AllowTypeClass(word, classes, attr)) return "type";
    start.Require(kPlainTypes.contains(word), "an attr type");
    return word;
  }
  const bool holds_strings = scanner.IsAtQuote();
  bool has_comma = true;
  do {
    scanner.Require(has_comma, "',' or '}'");
    if (holds_strings) {
      const pb::AttrValue text = ParseSpecValue(scanner.TakeQuoted(), "string", false);
      attr.mutable_allowed_values()->mutable_list()->add_s(text.s());
    } else {
      AllowDtypes(scanner, classes, attr);
    }
    has_comma = scanner.Take(",");
  } while (!scanner.Take("}"));
  return holds_strings ? "string" : "type";
}

std::string JoinDocLines(std::vector<std::string_view> lines) {
  while (!lines.empty() && lines.back().empty()) lines.pop_back();
  return Join({lines.begin(), lines.end()}, "\n");
}

// Joins the lines, removing the common indentation of all but the first.
std::string DocParagraph(std::vector<std::string_view> lines) {
  std::size_t indent = std::string_view::npos;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    indent = std::min(indent, lines[i].find_first_not_of(' '));
  }
  for (std::size_t i = 1; i < lines.size(); ++i) {
    lines[i].remove_prefix(std::min(indent, lines[i].size()));
  }
  return JoinDocLines(std::move(lines));
}

}  // namespace

pb::AttrDef ParseAttrSpec(std::string_view spec, const TypeClasses& classes) {
  SpecScanner scanner(spec);
  pb::AttrDef attr;
  attr.set_name(std::string(scanner.TakeLabel()));
  scanner.Require(!attr.name().empty(), "'name:'");
  const bool is_list = scanner.TakeOpening("list");
  const std::string element_type(TakeElementType(scanner, classes, attr));
  if (is_list) scanner.Require(scanner.Take(")"), "')'");
  attr.set_type(is_list ? "list(" + element_type + ")" : element_type);
  if ((is_list || element_type == "int") && scanner.Take(">=")) {
    attr.set_has_minimum(true);
    attr.set_minimum(scanner.TakeInteger());
  }
  if (scanner.Take("=")) {
    const std::string text = element_type == "type"
                                 ? WithForkDtypesAsNumbers(scanner.rest(), classes)
                                 : std::string(scanner.rest());
    *attr.mutable_default_value() = ParseSpecValue(text, element_type, is_list);
  } else {
    scanner.Require(scanner.rest().empty(), "'=' or nothing more");
  }
  return attr;
}

pb::ArgDef ParseArgSpec(std::string_view spec, const AttrIndex& attrs, const TypeClasses& classes) {
  SpecScanner scanner(spec);
  pb::ArgDef arg;
  arg.set_name(std::string(scanner.TakeLabel()));
  scanner.Require(!arg.name().empty(), "'name:'");
  if (arg.name() != Lowercase(arg.name())) throw Error("its name may have no capital letters");
  arg.set_is_ref(scanner.TakeOpening("Ref"));
  std::string type(scanner.TakeWord());
  if (!type.empty() && scanner.Take("*")) {
    arg.set_number_attr(type);
    type = scanner.TakeWord();
  }
  scanner.Require(!type.empty(), "a dtype or an attr");
  if (arg.is_ref()) scanner.Require(scanner.Take(")"), "')'");
  scanner.Require(scanner.rest().empty(), "nothing more");

  const pb::AttrDef* attr = attrs.Find(type);
  if (const std::optional<pb::DataType> dtype = FindDtype(type, classes)) {
    arg.set_type(*dtype);
  } else if (attr != nullptr && attr->type() == "list(type)") {
    arg.set_type_list_attr(type);
  } else {
    arg.set_type_attr(type);
  }
  return arg;
}

std::vector<std::string> ApplyDoc(std::string_view text, pb::OpDef& op) {
  // The first paragraph is the op's description. Each later one starts with `name:`.
  std::vector<std::pair<std::string_view, std::vector<std::string_view>>> paragraphs(1);
  for (std::string_view line : Split(text, '\n')) {
    line = line.substr(0, line.find_last_not_of(kSpecBlanks) + 1);
    SpecScanner scanner(line);
    if (op.summary().empty()) {
      op.set_summary(std::string(line));
    } else if (const std::string_view name = scanner.TakeLabel(); !name.empty()) {
      paragraphs.push_back({name, {scanner.rest()}});
    } else if (!line.empty() || !paragraphs.back().second.empty()) {
      paragraphs.back().second.push_back(line);
    }
  }
  op.set_description(JoinDocLines(paragraphs[0].second));

  std::unordered_map<std::string_view, std::string*> descriptions;
  const auto offer = [&](auto& parts) {
    for (auto& part : parts) descriptions.emplace(part.name(), part.mutable_description());
  };
  offer(*op.mutable_input_arg());
  offer(*op.mutable_output_arg());
  offer(*op.mutable_attr());
  std::vector<std::string> unknown_names;
  for (const auto& [name, lines] : std::span(paragraphs).subspan(1)) {
    if (const auto found = descriptions.find(name); found != descriptions.end()) {
      *found->second = DocParagraph(lines);
    } else {
      unknown_names.emplace_back(name);
    }
  }
  return unknown_names;
}

}  // namespace opcompat
