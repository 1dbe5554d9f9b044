#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

inline bool IsUtf8Continuation(char byte) { return (static_cast<unsigned char>(byte) >> 6) == 2; }

// `text` on one line and safe for a terminal: control bytes and invalid UTF-8 become escapes.
std::string Printable(std::string_view text);

// `text`, cut to about `max_bytes` between two characters and then ended with "...".
std::string Abbreviate(std::string_view text, std::size_t max_bytes);

// The pieces between separators; a separator at the very end starts no further piece.
std::vector<std::string_view> Split(std::string_view text, char separator);

std::string_view Trim(std::string_view text);

std::string Lowercase(std::string_view text);

// Nothing unless all of `text` is a decimal number that fits the type.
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

// `word` as a POSIX shell must be given it, for commands that we tell the user to run.
std::string ShellQuote(std::string_view word);

}  // namespace opcompat
