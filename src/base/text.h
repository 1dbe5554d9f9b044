#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

inline bool IsUtf8Continuation(char byte) { return (static_cast<unsigned char>(byte) >> 6) == 2; }

// Makes `text` safe to print on one line of a terminal by escaping control characters and invalid
// UTF-8.
std::string Printable(std::string_view text);

// If `text` is longer than `max_bytes`, truncates it at a character boundary and appends "...".
std::string Abbreviate(std::string_view text, std::size_t max_bytes);

// Splits `text` at each separator. A trailing separator does not produce an empty last piece.
std::vector<std::string_view> Split(std::string_view text, char separator);

std::string_view Trim(std::string_view text);

// Removes `prefix` from the start of `text`. Returns false if it is not there.
bool ConsumePrefix(std::string_view& text, std::string_view prefix);

std::string Lowercase(std::string_view text);

// Returns nullopt unless the whole of `text` is a decimal number that fits the type.
template <typename Integer>
std::optional<Integer> ParseInteger(std::string_view text) {
  Integer number = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::string Join(const std::vector<std::string>& items, std::string_view separator);

// "a", "a and b", "a, b and c".
std::string JoinWithAnd(const std::vector<std::string>& items);

// "1 op", "2 ops". `plural` is for nouns that do not just take an "s".
std::string Count(std::size_t count, std::string_view noun, std::string_view plural = {});

// Shell-style matching with `*`, `?` and `[...]`.
bool GlobMatches(const std::string& pattern, const std::string& name);

// "; did you mean 'X'?" for the candidate nearest to a mistyped name, or "" if none is near.
std::string DidYouMean(std::string_view name, const std::vector<std::string>& candidates);

// Quotes `word` for a POSIX shell if necessary. Used in commands that we suggest to the user.
std::string ShellQuote(std::string_view word);

}  // namespace opcompat
