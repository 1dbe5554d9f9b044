#include "report/changelog/phrase.h"

#include "base/text.h"
#include "report/escape.h"

namespace opcompat {
namespace {

// Whether the quotes of a message are all its own, and none is part of a name or a string.
bool HasOnlyOwnQuotes(std::string_view message) {
  bool is_open = false;
  for (std::size_t at = 0; at < message.size(); ++at) {
    if (message[at] != '\'') continue;
    const char before = at == 0 ? ' ' : message[at - 1];
    const char after = at + 1 == message.size() ? ' ' : message[at + 1];
    const bool fits =
        is_open ? before != '\\' && std::string_view(" ,;:)").find(after) != std::string_view::npos
                : (before == ' ' || before == '(') && after != '\'';
    if (!fits) return false;
    is_open = !is_open;
  }
  return !is_open;
}

}  // namespace

Phrase& Phrase::Words(std::string_view text) {
  if (text.empty()) return *this;
  if (pieces_.empty() || pieces_.back().is_code) pieces_.emplace_back();
  pieces_.back().text += text;
  return *this;
}

Phrase& Phrase::Code(std::string_view text) {
  pieces_.push_back({true, std::string(text)});
  return *this;
}

Phrase& Phrase::Message(std::string_view text) {
  if (!HasOnlyOwnQuotes(text)) return Words(text);
  bool is_code = false;
  for (const std::string_view piece : Split(text, '\'')) {
    is_code ? Code(piece) : Words(piece);
    is_code = !is_code;
  }
  return *this;
}

Phrase& Phrase::Append(const Phrase& more) {
  for (const Piece& piece : more.pieces_) piece.is_code ? Code(piece.text) : Words(piece.text);
  return *this;
}

std::string Phrase::Markdown() const {
  std::string markdown;
  for (const Piece& piece : pieces_) {
    const std::string part = piece.is_code ? MarkdownCode(piece.text) : EscapeMarkdown(piece.text);
    // Escaping drops leading spaces, and two code spans that touch would be read as one.
    const bool needs_space = (!piece.is_code && piece.text.starts_with(' ')) ||
                             (markdown.ends_with('`') && part.starts_with('`'));
    markdown += (needs_space ? " " : "") + part;
  }
  return markdown;
}

std::string Phrase::Html() const {
  std::string html;
  for (const Piece& piece : pieces_) {
    html += piece.is_code ? "<code>" + EscapeHtml(piece.text) + "</code>" : EscapeHtml(piece.text);
  }
  return html;
}

}  // namespace opcompat
