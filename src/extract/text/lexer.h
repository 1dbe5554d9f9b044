#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "extract/text/tokens.h"

namespace opcompat {

// The tokens of C++ source, and the storage that they point into. Lexing never fails, whatever the
// input.
struct LexedText {
  LexedText() = default;
  explicit LexedText(std::string_view source);
  LexedText(LexedText&&) = default;
  LexedText& operator=(LexedText&&) = default;

  // The source with "\n" line ends and its continued lines joined.
  std::string_view text{};
  std::vector<Token> tokens{};
  // The line on which an unterminated comment or raw string starts, or 0 if there is none.
  int unclosed_line = 0;
  std::deque<std::string> storage{};
};

// Whether `text` is one identifier.
bool IsIdentifier(std::string_view text);

// Splits tokens into logical lines.
std::vector<Tokens> LinesOf(Tokens tokens);

}  // namespace opcompat
