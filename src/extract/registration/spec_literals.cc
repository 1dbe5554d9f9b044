#include "extract/registration/spec_literals.h"

#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <type_traits>

#include "base/text.h"
#include "extract/text/tokens.h"

namespace opcompat {
namespace {

// `rest` starts just after a backslash. Unlike C++, TensorFlow refuses an unknown letter and a code
// that does not fit.
bool IsValidEscape(std::string_view rest) {
  const auto code = [&](std::size_t from, std::size_t least, std::size_t most, int base) {
    const std::string_view digits = rest.substr(from, most);
    std::uint64_t value = 0;
    const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), value, base);
    const bool is_read = failure == std::errc() && end >= digits.begin() + least;
    return is_read ? value : UINT64_MAX;
  };
  const char letter = rest.front();
  if (letter >= '0' && letter <= '7') return code(0, 1, 3, 8) <= 0xff;
  if (letter == 'x' || letter == 'X') return code(1, 1, rest.size(), 16) <= 0xff;
  if (letter == 'u' || letter == 'U') {
    const std::size_t digits = letter == 'u' ? 4 : 8;
    const std::uint64_t point = code(1, digits, digits, 16);
    return point <= 0x10ffff && (point < 0xd800 || point > 0xdfff);
  }
  return std::string_view("abfnrtv\\?'\"").find(letter) != std::string_view::npos;
}

template <typename Real>
std::optional<Real> ParseSpecReal(std::string_view word) {
  const std::string text(word);
  char* end = nullptr;
  Real value = 0;
  if constexpr (std::is_same_v<Real, float>) {
    value = std::strtof(text.c_str(), &end);
  } else {
    value = std::strtod(text.c_str(), &end);
  }
  return !text.empty() && *end == '\0' ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<std::string> TakeSpecString(std::string_view& text) {
  if (!text.starts_with('"') && !text.starts_with('\'')) return std::nullopt;
  std::string literal = "\"";
  std::size_t at = 1;
  for (; at < text.size() && text[at] != text[0]; ++at) {
    literal += text[at];
    if (text[at] != '\\') continue;
    if (++at == text.size() || !IsValidEscape(text.substr(at))) return std::nullopt;
    literal += text[at] == 'X' ? 'x' : text[at];
  }
  if (at == text.size()) return std::nullopt;
  text.remove_prefix(at + 1);
  return StringValue({.text = literal += '"'});
}

template <typename Number>
std::optional<Number> ParseSpecNumber(std::string_view word) {
  if constexpr (std::is_floating_point_v<Number>) {
    return ParseSpecReal<Number>(word);
  } else {
    const bool has_plus = word.starts_with('+') && !word.starts_with("+-");
    return ParseInteger<Number>(word.substr(has_plus ? 1 : 0));
  }
}

template std::optional<std::int32_t> ParseSpecNumber(std::string_view);
template std::optional<std::int64_t> ParseSpecNumber(std::string_view);
template std::optional<std::uint32_t> ParseSpecNumber(std::string_view);
template std::optional<std::uint64_t> ParseSpecNumber(std::string_view);
template std::optional<float> ParseSpecNumber(std::string_view);
template std::optional<double> ParseSpecNumber(std::string_view);

}  // namespace opcompat
