#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "extract/text/tokens.h"

// Recognises the statements of a function's body by pattern, without a full parser.
namespace opcompat {

// Consumes one statement from the front of `tokens`, with its `;` or its blocks.
Tokens TakeStatement(Tokens& tokens);
inline Tokens FirstStatement(Tokens tokens) { return TakeStatement(tokens); }

// Returns the statements that run, in order, up to the first `return`. Blocks are opened, and an
// `if` on a literal is replaced by the branch that it takes. Any other statement is kept whole.
std::vector<Tokens> StatementsThatRun(Tokens statements);

// The value of `true`, `false`, `1`, `0` or the negation of one.
std::optional<bool> LiteralTruth(Tokens expression);

// A statement that declares one variable, or one alias with `using`.
struct LocalDeclaration {
  const Token* name = nullptr;
  // Empty if there is no initialiser.
  Tokens value{};
  bool is_const = false;
};

std::optional<LocalDeclaration> ReadDeclaration(Tokens statement);

bool Mentions(Tokens tokens, std::string_view text);

}  // namespace opcompat
