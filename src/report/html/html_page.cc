#include "report/html/html_page.h"

#include <fmt/format.h>

#include <string_view>

#include "report/escape.h"

namespace opcompat {
namespace {

constexpr std::string_view kPageStyle =
#include "report/html/page.css.inc"
    ;

constexpr std::string_view kPageFrame = R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'{}">
<title>{}</title>
<style>
{}{}</style>
</head>
<body>
{}{}</body>
</html>
)html";

}  // namespace

std::string ToHtml(const HtmlPage& page) {
  const bool has_script = !page.script.empty();
  return fmt::format(kPageFrame, has_script ? "; script-src 'unsafe-inline'" : "",
                     EscapeHtml(page.title), kPageStyle, page.style, page.body,
                     has_script ? "<script>\n" + page.script + "</script>\n" : "");
}

}  // namespace opcompat
