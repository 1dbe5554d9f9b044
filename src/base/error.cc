#include "base/error.h"

#include <algorithm>
#include <cerrno>
#include <string>
#include <system_error>

#include "base/text.h"

namespace opcompat {
namespace {

// An excerpt of a long line shows at most this many bytes on each side of the caret.
constexpr std::size_t kExcerptReach = 80;

std::size_t CountCharacters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return !IsUtf8Continuation(byte); });
}

std::string Excerpt(std::string_view text) {
  std::string spaced(text);
  std::ranges::replace(spaced, '\t', ' ');
  return Printable(spaced);
}

}  // namespace

Error ErrorAt(std::string_view path, std::string_view text, std::size_t offset,
              std::string_view message) {
  std::string_view before = text.substr(0, offset);
  std::string_view after = text.substr(before.size());
  const auto line = std::ranges::count(before, '\n') + 1;
  before.remove_prefix(before.rfind('\n') + 1);
  after = after.substr(0, after.find_first_of("\r\n"));
  const std::size_t column = CountCharacters(before) + 1;

  const std::string left = before.size() > kExcerptReach
                               ? "..." + Excerpt(before.substr(before.size() - kExcerptReach))
                               : Excerpt(before);
  return Error("{}:{}:{}: {}\n  {}{}\n  {:{}}^", path, line, column, Printable(message), left,
               Excerpt(Abbreviate(after, kExcerptReach)), "", CountCharacters(left));
}

Error SystemError(std::string_view action, std::string_view object) {
  return Error("cannot {} {}: {}", action, object, std::generic_category().message(errno));
}

}  // namespace opcompat
