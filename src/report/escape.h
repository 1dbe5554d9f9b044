#pragma once

#include <string>
#include <string_view>

// Escapes text from the user's files, so that it cannot act as markup in a page or a report. Each
// result is one line of valid UTF-8: control bytes become visible escapes, as with Printable.
namespace opcompat {

// For text and for quoted attribute values, in HTML and in XML.
std::string EscapeHtml(std::string_view text);

// For Markdown text, also at the start of a line and in a table cell. A word that GitHub or GitLab
// would make into a mention, a link, a formula or an emoji becomes a code span, since they do that
// in spite of backslashes.
std::string EscapeMarkdown(std::string_view text);

// A code span, with its backticks; "" for no text.
std::string MarkdownCode(std::string_view text);

// The same for a table cell, where even a code span ends at a bare '|'.
std::string MarkdownCodeInCell(std::string_view text);

}  // namespace opcompat
