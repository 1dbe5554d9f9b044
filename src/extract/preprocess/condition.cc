#include "extract/preprocess/condition.h"

#include <algorithm>
#include <optional>
#include <set>

#include "base/limits.h"
#include "base/text.h"
#include "extract/preprocess/safe_copy.h"

namespace opcompat {
namespace {

// What is known about a part of an #if condition: its value, and the macros that can affect it.
struct Outcome {
  // Known only for plain numbers and their logical combinations.
  std::optional<bool> value{};
  std::set<std::string> macros{};
};

Outcome OutcomeOfTerm(Tokens tokens) {
  static const std::set<std::string_view> kKeywords{"true", "false", "not", "and", "or", "defined"};
  Outcome outcome;
  if (tokens.size() == 1 && tokens[0].kind == Token::Kind::kNumber) {
    outcome.value = tokens[0].text.find_first_not_of("0xXuUlL") != std::string_view::npos;
  }
  for (const Token& token : tokens) {
    if (token.IsName() && !kKeywords.contains(token.text)) outcome.macros.emplace(token.text);
  }
  return outcome;
}

Outcome OutcomeOf(Tokens tokens, int depth) {
  if (tokens.empty() || depth > kMaxNesting || SplitAt(tokens, "?").size() > 1) {
    return OutcomeOfTerm(tokens);
  }
  for (const bool is_or : {true, false}) {
    const std::vector<Tokens> operands = SplitAt(tokens, is_or ? "||" : "&&");
    if (operands.size() == 1) continue;
    Outcome whole{.value = !is_or};
    for (const Tokens operand : operands) {
      Outcome part = OutcomeOf(operand, depth + 1);
      if (part.value == is_or) return part;
      if (!part.value) whole.value.reset();
      whole.macros.merge(part.macros);
    }
    return whole;
  }
  if (IsAt(tokens, 0, "!")) {
    Outcome outcome = OutcomeOf(tokens.subspan(1), depth + 1);
    if (outcome.value) outcome.value = !*outcome.value;
    return outcome;
  }
  const std::optional<Tokens> inner = Enclosed(tokens, 0);
  const bool is_wrapped = inner && After(tokens, 0) == tokens.size();
  return is_wrapped ? OutcomeOf(*inner, depth + 1) : OutcomeOfTerm(tokens);
}

// A part of a condition: its result while its macros are undefined, and how to get the other one.
struct Inversion {
  bool is_true = false;
  std::vector<std::string> defines{};
};

// Handles `MACRO >= 2100` and its kin.
std::optional<Inversion> InversionOfComparison(Tokens term) {
  if (term.size() < 3 || term.size() > 4 || !term[0].IsName()) return std::nullopt;
  const std::string_view digits = term.back().text;
  const auto number = ParseInteger<int>(digits.substr(0, digits.find_first_of("uUlL")));
  const std::string sign = Spelling(term.subspan(1, term.size() - 2));
  if (!number || sign.find_first_not_of("<>=!") != std::string::npos) return std::nullopt;
  const auto holds = [&](long value) {
    if (sign == "!=") return value != *number;
    return value == *number ? sign.ends_with('=') : sign.starts_with(value < *number ? '<' : '>');
  };
  const long value = holds(*number) != holds(0) ? *number : *number + 1L;
  return Inversion{holds(0), {std::string(term[0].text) + "=" + std::to_string(value)}};
}

Inversion InversionOfTerm(Tokens term) {
  if (std::optional<Inversion> comparison = InversionOfComparison(term)) return *comparison;
  const Outcome outcome = OutcomeOfTerm(term);
  Inversion inversion{outcome.value.value_or(false)};
  for (const std::string& macro : outcome.macros) {
    if (macro != kNoHeaderMark)
      inversion.defines.push_back(macro + (term.size() > 1 ? "=VALUE" : ""));
  }
  return inversion;
}

Inversion InversionOf(Tokens tokens, int depth) {
  if (tokens.empty() || depth > kMaxNesting) return InversionOfTerm(tokens);
  for (const bool is_or : {true, false}) {
    const std::vector<Tokens> operands = SplitAt(tokens, is_or ? "||" : "&&");
    if (operands.size() == 1) continue;
    // Each operand that decides the result must change. If none decides it, any one will do.
    Inversion deciding{is_or}, first{!is_or};
    for (const Tokens operand : operands) {
      const Inversion part = InversionOf(operand, depth + 1);
      std::vector<std::string>& defines = (part.is_true == is_or ? deciding : first).defines;
      if (part.is_true == is_or || defines.empty())
        defines.insert(defines.end(), part.defines.begin(), part.defines.end());
    }
    return deciding.defines.empty() ? first : deciding;
  }
  if (IsAt(tokens, 0, "!")) {
    Inversion inversion = InversionOf(tokens.subspan(1), depth + 1);
    inversion.is_true = !inversion.is_true;
    return inversion;
  }
  const std::optional<Tokens> inner = Enclosed(tokens, 0);
  const bool is_wrapped = inner && After(tokens, 0) == tokens.size();
  return is_wrapped ? InversionOf(*inner, depth + 1) : InversionOfTerm(tokens);
}

}  // namespace

std::vector<std::string> DefinesThatInvert(Tokens condition) {
  return InversionOf(condition, 0).defines;
}

std::vector<std::string> DecidingMacros(Tokens condition) {
  const Outcome outcome = OutcomeOf(condition, 0);
  return {outcome.macros.begin(), outcome.macros.end()};
}

}  // namespace opcompat
