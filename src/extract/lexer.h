#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "extract/tokens.h"

namespace opcompat {

// The tokens of some C++, which point into this object. Any bytes can be lexed.
struct LexedText {
  LexedText() = default;
  explicit LexedText(std::string_view source);
  LexedText(LexedText&&) = default;
  LexedText& operator=(LexedText&&) = default;

  // The source with "\n" line ends and its continued lines joined.
  std::string_view text{};
  std::vector<Token> tokens{};
  // Where a comment or a raw string opens that the source never closes, or 0.
  int unclosed_line = 0;
  std::deque<std::string> storage{};
};

// Whether `text` is one identifier.
bool IsIdentifier(std::string_view text);

// Splits tokens into logical lines.
std::vector<Tokens> LinesOf(Tokens tokens);

}  // namespace opcompat
