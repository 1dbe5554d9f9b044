#include "base/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/utf.hpp>
#include <cctype>
#include <numeric>

namespace opcompat {
namespace {

std::size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

// Returns true for the invisible characters that change the direction of text or end a line.
bool ChangesTextLayout(char32_t point) {
  const bool is_direction_mark = point == 0x061c || point == 0x200e || point == 0x200f;
  const bool is_separator = point == 0x2028 || point == 0x2029;
  const bool is_embedding_or_override = point >= 0x202a && point <= 0x202e;
  const bool is_isolate = point >= 0x2066 && point <= 0x2069;
  return is_direction_mark || is_separator || is_embedding_or_override || is_isolate;
}

}  // namespace

std::string Printable(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string result;
  result.reserve(text.size());
  for (const char* at = text.begin(); at != text.end();) {
    const char* next = at;
    const utf::code_point point = utf::utf_traits<char>::decode(next, text.end());
    const bool is_control = point < 0x20 || (point >= 0x7f && point < 0xa0);
    if (point == utf::illegal || point == utf::incomplete || is_control) {
      result += *at == '\n' ? "\\n" : fmt::format("\\x{:02x}", static_cast<unsigned char>(*at));
      ++at;
    } else if (ChangesTextLayout(point)) {
      result += fmt::format("\\u{:04x}", point);
      at = next;
    } else {
      result.append(at, next);
      at = next;
    }
  }
  return result;
}

std::string Abbreviate(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  while (max_bytes > 0 && IsUtf8Continuation(text[max_bytes])) --max_bytes;
  return std::string(text.substr(0, max_bytes)) + "...";
}

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find(separator, begin), text.size());
    pieces.push_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return pieces;
}

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n\v\f";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::string Lowercase(std::string_view text) { return boost::to_lower_copy(std::string(text)); }

std::string Join(const std::vector<std::string>& items, std::string_view separator) {
  return fmt::format("{}", fmt::join(items, separator));
}

std::string JoinWithAnd(const std::vector<std::string>& items) {
  if (items.size() < 2) return Join(items, "");
  return fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "), items.back());
}

std::string Count(std::size_t count, std::string_view noun, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", count, noun) : fmt::format("{} {}", count, plural);
}

bool GlobMatches(const std::string& pattern, const std::string& name) {
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

std::string DidYouMean(std::string_view name, const std::vector<std::string>& candidates) {
  const std::string wanted = Lowercase(name);
  const std::string* nearest = nullptr;
  std::size_t least = std::max<std::size_t>(2, wanted.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    const std::size_t distance = EditDistance(wanted, Lowercase(candidate));
    if (distance < least) {
      least = distance;
      nearest = &candidate;
    }
  }
  return nearest == nullptr ? "" : fmt::format("; did you mean '{}'?", *nearest);
}

std::string ShellQuote(std::string_view word) {
  const bool is_plain = !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+=:,./@").find(static_cast<char>(letter)) != std::string_view::npos;
  });
  if (is_plain) return std::string(word);
  return "'" + boost::replace_all_copy(std::string(word), "'", "'\\''") + "'";
}

bool ConsumePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

}  // namespace opcompat
