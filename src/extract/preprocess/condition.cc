#include "extract/preprocess/condition.h"

#include <optional>
#include <set>

#include "base/limits.h"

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

}  // namespace

std::vector<std::string> DecidingMacros(Tokens condition) {
  const Outcome outcome = OutcomeOf(condition, 0);
  return {outcome.macros.begin(), outcome.macros.end()};
}

}  // namespace opcompat
