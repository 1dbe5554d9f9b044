#include "extract/evaluate/statements.h"

#include <algorithm>
#include <set>

#include "base/limits.h"

namespace opcompat {
namespace {

// Returns the index of the `(` after `if`, `for`, `while` or `switch`, and 0 for other statements.
std::size_t HeaderOfControl(Tokens tokens) {
  static const std::set<std::string_view> kKeywords{"if", "for", "while", "switch"};
  if (tokens.empty() || !kKeywords.contains(tokens[0].text)) return 0;
  const std::size_t open = IsAt(tokens, 1, "constexpr") ? 2 : 1;
  return Enclosed(tokens, open) ? open : 0;
}

std::size_t StatementLength(Tokens tokens, int depth) {
  if (Enclosed(tokens, 0, "{")) return After(tokens, 0);
  std::size_t end = 0;
  if (const std::size_t header = HeaderOfControl(tokens); header > 0 && depth < kMaxNesting) {
    end = After(tokens, header);
    end += StatementLength(tokens.subspan(end), depth + 1);
    if (tokens[0].text != "if" || !IsAt(tokens, end, "else")) return end;
    return end + 1 + StatementLength(tokens.subspan(end + 1), depth + 1);
  }
  while (end < tokens.size() && tokens[end].text != ";" && tokens[end].text != "}")
    end = After(tokens, end);
  return std::min(IsAt(tokens, end, ";") || end == 0 ? end + 1 : end, tokens.size());
}

// Returns nullopt unless `statement` is an `if` on a literal.
std::optional<Tokens> BranchTaken(Tokens statement) {
  const std::size_t header = HeaderOfControl(statement);
  if (header == 0 || statement[0].text != "if") return std::nullopt;
  const std::optional<bool> truth = LiteralTruth(*Enclosed(statement, header));
  if (!truth) return std::nullopt;
  Tokens rest = statement.subspan(After(statement, header));
  const Tokens first = TakeStatement(rest);
  if (*truth) return first;
  return rest.empty() ? rest : rest.subspan(1);
}

void AddStatementsThatRun(Tokens rest, int depth, std::vector<Tokens>& run) {
  while (!rest.empty() && (run.empty() || run.back()[0].text != "return")) {
    const Tokens statement = TakeStatement(rest);
    std::optional<Tokens> inner = Enclosed(statement, 0, "{");
    if (!inner) inner = BranchTaken(statement);
    if (inner && depth < kMaxNesting) {
      AddStatementsThatRun(*inner, depth + 1, run);
    } else if (statement[0].text != ";") {
      run.push_back(statement);
    }
  }
}

bool CanBeInType(const Token& token) {
  static const std::set<std::string_view> kPunctuation{"::", "<", ">", ",", "*", "&", "&&"};
  static const std::set<std::string_view> kStatements{"return", "else", "do",   "delete",
                                                      "throw",  "goto", "case", "new"};
  return token.IsName() ? !kStatements.contains(token.text)
                        : token.kind == Token::Kind::kNumber || kPunctuation.contains(token.text);
}

}  // namespace

Tokens TakeStatement(Tokens& tokens) {
  const Tokens statement = tokens.first(StatementLength(tokens, 0));
  tokens = tokens.subspan(statement.size());
  return statement;
}

std::vector<Tokens> StatementsThatRun(Tokens statements) {
  std::vector<Tokens> run;
  AddStatementsThatRun(statements, 0, run);
  return run;
}

std::optional<bool> LiteralTruth(Tokens expression) {
  const bool is_negated = IsAt(expression, 0, "!");
  const std::string text = Spelling(expression.subspan(is_negated ? 1 : 0));
  if (text == "true" || text == "1") return !is_negated;
  if (text == "false" || text == "0") return is_negated;
  return std::nullopt;
}

std::optional<LocalDeclaration> ReadDeclaration(Tokens statement) {
  if (statement.empty() || statement.back().text != ";" || HeaderOfControl(statement) > 0)
    return std::nullopt;
  const Tokens head(statement.begin(), std::ranges::find_if_not(statement, CanBeInType));
  if (head.size() < 2 || !head.back().IsName()) return std::nullopt;
  const Token& before = head[head.size() - 2];
  if (!before.IsName() && before.text.find_first_of("*&>") == std::string_view::npos)
    return std::nullopt;

  Tokens value = statement.subspan(head.size(), statement.size() - head.size() - 1);
  if (Enclosed(value, 0, "[")) value = value.subspan(After(value, 0));
  if (IsAt(value, 0, "=")) {
    value = value.subspan(1);
  } else if (!value.empty() && After(value, 0) != value.size()) {
    return std::nullopt;
  }
  return LocalDeclaration{
      &head.back(), value,
      Mentions(head, "const") || Mentions(head, "constexpr") || Mentions(head, "using")};
}

bool Mentions(Tokens tokens, std::string_view text) {
  return std::ranges::find(tokens, text, &Token::text) != tokens.end();
}

}  // namespace opcompat
