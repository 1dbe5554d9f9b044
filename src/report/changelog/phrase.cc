#include "report/changelog/phrase.h"

#include "report/escape.h"

namespace opcompat {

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
