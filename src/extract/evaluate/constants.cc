#include "extract/evaluate/constants.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "extract/tensorflow/tensorflow_macros.h"

namespace opcompat {
namespace {

constexpr std::size_t kMaxStringBytesInFile = 64 * kMebibyte;

// Returns true for a function that concatenates its arguments, or converts its one argument to a
// string.
bool JoinsArguments(std::string_view function, std::size_t argument_count) {
  static const std::set<std::string_view> kConversions{"string", "tstring", "string_view",
                                                       "StringPiece", "to_string"};
  return function == "StrCat" || (argument_count <= 1 && kConversions.contains(function));
}

Tokens WithoutAccessor(Tokens term) {
  if (term.size() <= 4) return term;
  const std::string ending = Spelling(term.last(4));
  return ending == ".c_str()" || ending == ".data()" ? term.first(term.size() - 4) : term;
}

bool IsDecimal(Tokens term) {
  const Tokens digits = IsAt(term, 0, "-") ? term.subspan(1) : term;
  return digits.size() == 1 &&
         digits[0].text.find_first_not_of("0123456789") == std::string::npos &&
         (digits[0].text == "0" || !digits[0].text.starts_with('0'));
}

QualifiedName MemberName(Tokens owner, std::string_view member) {
  QualifiedName name = TakeName(owner);
  name.push_back(member);
  return name;
}

Error UnknownValue(std::string_view name) {
  return Error(
      "'{}' is not a constant that can be read; if a header that was not found defines it, "
      "add its folder with -I",
      name);
}

}  // namespace

void Constants::MoveTo(const NameScope& scope) {
  place_ = nullptr;
  scope_ = scope;
}

NameScope Constants::Here() {
  return place_ == nullptr ? scope_ : names_.definitions().ScopeAt(*place_);
}

std::string Constants::String(Tokens expression) {
  // Most files have only literals, and then their definitions are never scanned.
  const bool has_names = std::ranges::any_of(expression, &Token::IsName);
  return Sum(expression, {has_names ? Here() : NameScope()});
}

std::int32_t Constants::Integer(Tokens expression) {
  const auto number = ParseInteger<std::int32_t>(String(expression));
  if (!number) throw Error("{} is not a whole number", Excerpt(expression));
  return *number;
}

std::string Constants::Member(Tokens owner, std::string_view member) {
  return Named(MemberName(owner, member), {Here()});
}

std::vector<std::string> Constants::MemberList(Tokens owner, std::string_view member) {
  const std::vector<const Definition*> found = names_.Find(MemberName(owner, member), Here());
  const std::optional<Tokens> list = found.size() == 1 && found[0]->kind == Definition::Kind::kValue
                                         ? Unwrapped(found[0]->value)
                                         : std::nullopt;
  if (!list) throw UnknownValue(member);
  std::vector<std::string> strings;
  for (const Tokens item : SplitAt(*list, ",")) {
    if (!item.empty()) strings.push_back(Sum(item, {found[0]->Inside()}));
  }
  return strings;
}

Tokens Constants::MeaningOf(Tokens name, Definition::Kind kind) {
  const std::vector<const Definition*> found = names_.Find(TakeName(name), Here());
  const bool is_whole = name.empty() || (name.size() == 2 && Enclosed(name, 0));
  return is_whole && found.size() == 1 && found[0]->kind == kind ? found[0]->value : Tokens();
}

std::string Constants::Sum(Tokens expression, Context context) {
  if (expression.empty()) throw Error("a value is missing");
  if (++context.depth > kMaxNesting) throw Error("constants nest more than {} deep", kMaxNesting);
  const std::vector<Tokens> terms = SplitAt(expression, "+");
  std::string text;
  for (const Tokens term : terms) {
    const std::string value = Term(WithoutAccessor(term), context);
    // `1 + 2` and `"abc" + 1` are arithmetic, not concatenation, so reject a numeric operand unless
    // it comes from a call such as to_string.
    const bool is_number =
        !value.empty() && value.find_first_not_of("-0123456789") == std::string::npos;
    if (terms.size() > 1 && is_number && !term.back().IsString() && term.size() <= 3) {
      throw Error("cannot work out {}", Excerpt(expression));
    }
    Append(text, value);
  }
  return text;
}

std::string Constants::Term(Tokens term, Context context) {
  std::string text;
  if (!term.empty() && std::ranges::all_of(term, &Token::IsString)) {
    for (const Token& literal : term) text += StringValue(literal);
    return text;
  }
  if (IsDecimal(term)) return (term.size() > 1 ? "-" : "") + std::string(term.back().text);
  if (const std::optional<Tokens> inner = Unwrapped(term)) return Sum(*inner, context);

  Tokens rest = term;
  const QualifiedName name = TakeName(rest);
  const std::optional<Tokens> arguments = Unwrapped(rest);
  if (!name.empty() && arguments) {
    const std::vector<Tokens> parts = SplitAt(*arguments, ",");
    if (JoinsArguments(name.back(), parts.size())) {
      for (const Tokens part : parts) Append(text, Sum(part, context));
      return text;
    }
    if (const std::optional<InlinedCall> call = Inline(term, context))
      return Returned(*call, name.back(), context.depth);
  }
  if (!name.empty() && (rest.empty() || (arguments && arguments->empty())))
    return Named(name, context);
  // A name next to a string literal can only be a macro that was not expanded.
  const auto macro = std::ranges::find_if(term, &Token::IsName);
  if (macro != term.end() && !HasUnknown(term) &&
      std::ranges::count(term, "?", &Token::text) == 0 &&
      (term.front().IsString() || term.back().IsString())) {
    throw Error(
        "the macro {} is not defined; add its header's folder with -I, or define it with -D",
        macro->text);
  }
  throw Error("cannot work out {} without running the code", Excerpt(term));
}

std::string Constants::Named(const QualifiedName& name, Context context) {
  const std::vector<const Definition*> found = names_.Find(name, context.scope);
  if (found.empty()) {
    if (const auto value = AttrHelperValue(name.back())) return std::string(*value);
    throw UnknownValue(name.back());
  }
  for (const Definition* definition : found) {
    if (definition->kind != Definition::Kind::kValue) throw UnknownValue(name.back());
    if (!values_.contains(definition)) {
      std::string value = Sum(definition->value, {definition->Inside(), context.depth});
      values_[definition] = std::move(value);
    }
    if (values_[definition] != values_[found[0]]) {
      throw Error("'{}' has several definitions, which differ", name.back());
    }
  }
  return values_[found[0]];
}

void Constants::Append(std::string& text, std::string_view more) {
  if ((bytes_made_ += more.size()) > kMaxStringBytesInFile) {
    throw Error("the file's strings pass the limit of {} MiB", kMaxStringBytesInFile / kMebibyte);
  }
  text += more;
}

}  // namespace opcompat
