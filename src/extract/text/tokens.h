#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

// A C++ preprocessing token. Punctuation tokens are single characters, except `::`, `&&` and `||`.
struct Token {
  enum class Kind : std::uint8_t {
    kName,
    kNumber,
    kString,
    kCharacter,
    kPunctuation,
    // A literal that is never closed.
    kBroken,
    // Marks the position of an #include whose file was not found.
    kMissingInclude,
    // The name of a local variable or a parameter whose value is not known.
    kUnknown,
  };

  std::string_view text{};
  int line = 0;
  // The number of its file in a SourceSet.
  int file = 0;
  // For an opening bracket, the distance in tokens to its closing bracket. PairBrackets sets it. It
  // is 0 for an unclosed bracket and for any other token.
  int reach = 0;
  Kind kind = Kind::kPunctuation;
  bool starts_line = false;
  bool follows_space = false;

  bool IsName() const { return kind == Kind::kName; }
  bool IsString() const { return kind == Kind::kString; }
};

using Tokens = std::span<const Token>;

// Whether there is a token at `index` and it is spelt `text`.
inline bool IsAt(Tokens tokens, std::size_t index, std::string_view text) {
  return index < tokens.size() && tokens[index].text == text;
}

// Sets the `reach` of each `(`, `[` and `{`, which the three functions below rely on.
void PairBrackets(std::vector<Token>& tokens);

// The index after the token at `index`, or after its closing bracket if it has one.
inline std::size_t After(Tokens tokens, std::size_t index) {
  return index + tokens[index].reach + 1;
}

// Returns the tokens between the `bracket` at `index` and its closing bracket, or nullopt if either
// bracket is missing.
std::optional<Tokens> Enclosed(Tokens tokens, std::size_t index, std::string_view bracket = "(");

// If `tokens` are enclosed in one pair of parentheses or braces, returns the tokens inside.
std::optional<Tokens> Unwrapped(Tokens tokens);

// Splits `tokens` at each separator that is outside brackets. Empty input produces no pieces.
std::vector<Tokens> SplitAt(Tokens tokens, std::string_view separator);

// The bytes that a string literal stands for.
std::string StringValue(const Token& literal);

// The reverse of StringValue: a literal on one line, with its quotes.
std::string StringLiteral(std::string_view value);

bool HasUnknown(Tokens tokens);

// The tokens as they were written, on one line.
std::string Spelling(Tokens tokens);

// A short text that changes when the tokens do, whatever their layout. It is never empty.
std::string Fingerprint(Tokens tokens);

// Returns the start of the tokens' text in quotes, for use in an error message.
std::string Excerpt(Tokens tokens);

}  // namespace opcompat
