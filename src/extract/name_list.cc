#include "extract/name_list.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "extract/text/lexer.h"
#include "pbtxt/archives.h"

namespace opcompat {
namespace {

// Parses `Name`, `"Name"` or `kind::Name`, optionally followed by a comma.
std::optional<std::string> NameOfItem(Tokens item) {
  if (!item.empty() && item.back().text == ",") item = item.first(item.size() - 1);
  while (IsAt(item, 0, "::") || IsAt(item, 1, "::")) item = item.subspan(1);
  std::string name = item.size() == 1 && item[0].IsString() ? StringValue(item[0]) : Spelling(item);
  if (!IsListedName(name)) return std::nullopt;
  return name;
}

// Returns the text of a comment-only line without its comment markers, or nullopt for any other
// line.
std::optional<std::string_view> CommentText(std::string_view line) {
  if (!line.starts_with("//") && !line.starts_with("/*") && !line.starts_with("# ") &&
      !line.starts_with("##")) {
    return std::nullopt;
  }
  constexpr std::string_view kDecoration = "/*#-= \t";
  line.remove_prefix(std::min(line.find_first_not_of(kDecoration), line.size()));
  return line.substr(0, line.find_last_not_of(kDecoration) + 1);
}

// Drops the rest of each line from a `#` on, since that is a directive or a comment and not an
// entry.
std::vector<Token> ListTokens(const LexedText& lexed) {
  std::vector<Token> tokens;
  for (const Tokens line : LinesOf(lexed.tokens)) {
    tokens.insert(tokens.end(), line.begin(), std::ranges::find(line, "#", &Token::text));
  }
  PairBrackets(tokens);
  return tokens;
}

std::vector<NameList::Entry> ReadEntries(Tokens tokens, const std::string& path) {
  std::vector<NameList::Entry> entries;
  while (!tokens.empty()) {
    const std::optional<Tokens> arguments = tokens[0].IsName() ? Enclosed(tokens, 1) : std::nullopt;
    std::size_t end = arguments ? After(tokens, 1) : 1;
    while (end < tokens.size() && !tokens[end].starts_line &&
           (!arguments || tokens[end].text == ";" || tokens[end].text == ",")) {
      ++end;
    }
    const bool has_arguments = arguments && !arguments->empty();
    const std::optional<std::string> name =
        NameOfItem(has_arguments ? SplitAt(*arguments, ",")[0] : tokens.first(end));
    if (!name) {
      throw Error("{}:{}: expected an op's name, or a call like OP(Name, ...), but found {}", path,
                  tokens[0].line, Printable(Excerpt(tokens.first(end))));
    }
    entries.push_back({*name, tokens[0].line});
    tokens = tokens.subspan(end);
  }
  return entries;
}

// The heading among the lines between two entries, if they have one.
std::optional<std::string> HeadingIn(std::span<const std::string_view> lines) {
  std::optional<std::string> heading;
  bool follows_blank = false;
  for (const std::string_view untrimmed : lines) {
    const std::string_view line = Trim(untrimmed);
    const std::optional<std::string_view> comment = CommentText(line);
    // A commented-out entry is not a heading.
    const bool is_entry =
        comment && comment->ends_with(')') && IsIdentifier(comment->substr(0, comment->find('(')));
    if (comment && !is_entry && (follows_blank || heading == "")) heading = *comment;
    follows_blank = line.empty();
  }
  return heading;
}

}  // namespace

bool IsListedName(std::string name) {
  std::ranges::replace(name, '>', '_');
  return IsIdentifier(name);
}

std::size_t NameList::size() const {
  std::size_t count = 0;
  for (const Section& section : sections) count += section.entries.size();
  return count;
}

NameList ReadNameList(std::string_view bytes, const std::string& path) {
  RefuseArchive(bytes, path);
  const std::string_view text = AsText(bytes, path);
  const LexedText lexed(text);
  if (lexed.unclosed_line > 0)
    throw Error("{}:{}: this comment is never closed", path, lexed.unclosed_line);
  const std::vector<std::string_view> lines =
      Split(text, text.find('\n') == std::string::npos ? '\r' : '\n');

  NameList list{.path = path};
  std::size_t previous = 0;
  for (NameList::Entry& entry : ReadEntries(ListTokens(lexed), path)) {
    const std::size_t own = std::min<std::size_t>(entry.line, lines.size());
    const std::optional<std::string> heading =
        previous == 0 ? "" : HeadingIn(std::span(lines).subspan(previous, own - previous));
    if (heading) list.sections.push_back({.title = *heading});
    list.sections.back().entries.push_back(std::move(entry));
    previous = own;
  }
  if (list.sections.empty()) throw Error("{}: the list has no entries", path);
  return list;
}

}  // namespace opcompat
