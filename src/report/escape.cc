#include "report/escape.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cctype>

#include "base/text.h"

namespace opcompat {
namespace {

bool IsAlphanumericAt(std::string_view text, std::size_t at) {
  return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
}

std::string FenceAsCode(std::string_view printable) {
  std::size_t longest_run = 0;
  std::size_t run = 0;
  for (const char letter : printable) {
    run = letter == '`' ? run + 1 : 0;
    longest_run = std::max(longest_run, run);
  }
  const std::string fence(longest_run + 1, '`');
  // Markdown takes one space off each end of a span that has one at both.
  const bool needs_padding =
      printable.starts_with('`') || printable.ends_with('`') ||
      (printable.starts_with(' ') && printable.ends_with(' ') && !Trim(printable).empty());
  const std::string padding = needs_padding ? " " : "";
  return fence + padding + std::string(printable) + padding + fence;
}

bool HoldsEmojiCode(std::string_view word) {
  bool follows_colon = false;
  std::size_t length = 0;
  for (std::size_t at = 0; at < word.size(); ++at) {
    if (word[at] == ':') {
      if (follows_colon && length > 0) return true;
      follows_colon = true;
      length = 0;
    } else if (IsAlphanumericAt(word, at) || word[at] == '_' || word[at] == '+' ||
               word[at] == '-') {
      ++length;
    } else {
      follows_colon = false;
    }
  }
  return false;
}

// Whether GitHub or GitLab would link the word to an issue, a merge request, a milestone, a label
// or an epic: "#12", "!12", "%12", "~bug", "&12".
bool HoldsReference(std::string_view word) {
  constexpr std::string_view kSigils = "#!%~&";
  for (std::size_t at = 0; at < word.size(); ++at) {
    if (kSigils.find(word[at]) != std::string_view::npos && IsAlphanumericAt(word, at + 1)) {
      return true;
    }
  }
  return false;
}

bool PlatformsWouldRewrite(std::string_view word) {
  const std::string lower = Lowercase(word);
  return std::ranges::any_of(
             std::initializer_list<std::string_view>{"@", "$", "://", "www.", "gh-"},
             [&](std::string_view mark) { return lower.find(mark) != std::string::npos; }) ||
         HoldsEmojiCode(word) || HoldsReference(word);
}

std::string EscapeMarkdownWord(std::string_view word) {
  if (PlatformsWouldRewrite(word)) return FenceAsCode(word);
  constexpr std::string_view kMarkup = "\\`*_[]<>~&#{";
  std::string escaped;
  for (std::size_t at = 0; at < word.size(); ++at) {
    const bool is_inner_underscore = word[at] == '_' && at > 0 && IsAlphanumericAt(word, at - 1) &&
                                     IsAlphanumericAt(word, at + 1);
    if (kMarkup.find(word[at]) != std::string_view::npos && !is_inner_underscore) escaped += '\\';
    escaped += word[at];
  }
  return escaped;
}

// Keeps a line from being read as a list item, a rule, a heading's underline or a quick action.
void EscapeLineStart(std::string& line) {
  const std::size_t at = line.find_first_not_of("0123456789");
  if (at == std::string::npos) return;
  const std::string_view markers = at == 0 ? "-+=/" : ".)";
  const bool is_marker = markers.find(line[at]) != std::string_view::npos;
  if (is_marker && (at == 0 || !IsAlphanumericAt(line, at + 1))) line.insert(at, "\\");
}

}  // namespace

std::string EscapeHtml(std::string_view text) {
  std::string escaped;
  for (const char letter : Printable(text)) {
    switch (letter) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case '"':
        escaped += "&quot;";
        break;
      case '\'':
        escaped += "&#39;";
        break;
      default:
        escaped += letter;
    }
  }
  // XML forbids these two characters, though they are valid UTF-8.
  boost::replace_all(escaped, "\xef\xbf\xbe", "\\ufffe");
  boost::replace_all(escaped, "\xef\xbf\xbf", "\\uffff");
  return escaped;
}

std::string EscapeMarkdown(std::string_view text) {
  const std::string printable = Printable(text);
  std::string escaped;
  // Leading spaces would start a code block.
  for (std::size_t begin = printable.find_first_not_of(' '); begin < printable.size();) {
    const std::size_t end = std::min(printable.find_first_of(" |", begin), printable.size());
    escaped += EscapeMarkdownWord(std::string_view(printable).substr(begin, end - begin));
    if (end < printable.size()) escaped += printable[end] == '|' ? "\\|" : " ";
    begin = end + 1;
  }
  EscapeLineStart(escaped);
  return escaped;
}

std::string MarkdownCode(std::string_view text) {
  return text.empty() ? "" : FenceAsCode(Printable(text));
}

std::string MarkdownCodeInCell(std::string_view text) {
  return boost::replace_all_copy(MarkdownCode(text), "|", "\\|");
}

}  // namespace opcompat
