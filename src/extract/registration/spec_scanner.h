#pragma once

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "base/text.h"
#include "extract/registration/spec_literals.h"

namespace opcompat {

// Reads a spec from left to right, skipping the whitespace after each token.
class SpecScanner {
 public:
  explicit SpecScanner(std::string_view text) : rest_(text) {}

  std::string_view rest() const { return rest_; }

  bool Take(std::string_view literal) {
    if (!rest_.starts_with(literal)) return false;
    Advance(literal.size());
    return true;
  }

  // Consumes a letter followed by letters, digits and underscores. Returns "" if no letter is next.
  std::string_view TakeWord() {
    if (rest_.empty() || std::isalpha(static_cast<unsigned char>(rest_[0])) == 0) return {};
    const auto end = std::ranges::find_if(
        rest_, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
    return Advance(end - rest_.begin());
  }

  // Consumes `word(` and returns true if that comes next.
  bool TakeOpening(std::string_view word) {
    SpecScanner ahead = *this;
    if (ahead.TakeWord() != word || !ahead.Take("(")) return false;
    *this = ahead;
    return true;
  }

  // Consumes `name:` and returns the name if that comes next. Otherwise returns "".
  std::string_view TakeLabel() {
    SpecScanner ahead = *this;
    const std::string_view name = ahead.TakeWord();
    if (name.empty() || !ahead.Take(":")) return {};
    *this = ahead;
    return name;
  }

  bool IsAtQuote() const { return rest_.starts_with('"') || rest_.starts_with('\''); }

  std::string TakeString() {
    Require(IsAtQuote(), "a string in quotes");
    std::optional<std::string> text = TakeSpecString(rest_);
    Require(text.has_value(), "a string that is closed and has only valid escapes");
    Advance(0);
    return std::move(text).value_or("");
  }

  std::int64_t TakeInteger() {
    std::int64_t number = 0;
    const auto [end, failure] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    Require(failure == std::errc(), "a whole number");
    Advance(end - rest_.data());
    return number;
  }

  void Require(bool is_met, std::string_view expected) const {
    if (is_met) return;
    if (rest_.empty()) throw Error("expected {} at its end", expected);
    throw Error("expected {} at '{}'", expected, Abbreviate(rest_, 40));
  }

 private:
  std::string_view Advance(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kSpecBlanks, size), rest_.size()));
    return taken;
  }

  std::string_view rest_;
};

}  // namespace opcompat
