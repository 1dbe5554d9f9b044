#pragma once

#include <string>

namespace opcompat {

// One self-contained page, which is allowed no network. Its style sheet has, for light and dark:
//   variables  --text --faint --page --panel --line --link, and for each tone (good, bad, warn,
//              note, muted) --TONE for ink and --TONE-fill to put behind it;
//   classes    .good .bad .warn .note .muted (ink on fill), .badge, .faint, .scroll (a box for a
//              wide table), and those of DtypeGrid. Whatever is `hidden` is hidden.
struct HtmlPage {
  // Raw text, for the tab. The body brings its own heading.
  std::string title{};
  // HTML.
  std::string body{};
  // Never users' text: a script reads that from the body. It runs once the body is there.
  std::string style{}, script{};
};

std::string ToHtml(const HtmlPage& page);

}  // namespace opcompat
