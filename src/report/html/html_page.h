#pragma once

#include <string>

namespace opcompat {

// One self-contained page, which may not use the network. Every page gets the styles of page.css.
struct HtmlPage {
  // The name of the browser's tab, not escaped. The body has its own heading.
  std::string title{};
  // HTML.
  std::string body{};
  // These must never hold users' text; a script reads that from the body. The script runs after
  // the body has loaded.
  std::string style{}, script{};
};

std::string ToHtml(const HtmlPage& page);

}  // namespace opcompat
