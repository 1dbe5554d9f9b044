#include "report/html/html_page.h"

#include <fmt/format.h>

#include <string_view>

#include "report/escape.h"

namespace opcompat {
namespace {

constexpr std::string_view kPageStyle = R"css(:root {
  color-scheme: light dark;
  --text: #1c2128; --faint: #57606a; --page: #ffffff; --panel: #f4f6f8; --line: #d3d9e0;
  --link: #0757ba;
  --good: #0d5a2a; --good-fill: #c9f0d4; --bad: #9c1420; --bad-fill: #ffd6d6;
  --warn: #6b4700; --warn-fill: #ffeaa8; --note: #0a4a9e; --note-fill: #d6e8ff;
  --muted: #4d555e; --muted-fill: #e6e9ed;
}
@media (prefers-color-scheme: dark) {
  :root {
    --text: #e3e8ee; --faint: #9ea8b3; --page: #11151a; --panel: #1a2028; --line: #343d48;
    --link: #7db7ff;
    --good: #9ae8b0; --good-fill: #17432a; --bad: #ffb9b6; --bad-fill: #631d22;
    --warn: #f7d774; --warn-fill: #4d3a08; --note: #abd0ff; --note-fill: #173a66;
    --muted: #b4bdc7; --muted-fill: #2a313a;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { max-width: 76rem; margin: 0 auto; padding: 1.5rem; background: var(--page);
  color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { font-size: 1.5rem; line-height: 1.25; }
h2 { font-size: 1.2rem; margin-top: 2rem; }
a { color: var(--link); }
code, pre { font: 0.9em ui-monospace, Menlo, Consolas, monospace; }
summary { cursor: pointer; }
input, select, button { font: inherit; }
table { border-collapse: collapse; }
th, td { padding: 0.35rem 0.6rem; border-bottom: 1px solid var(--line); text-align: left;
  vertical-align: top; }
.scroll { max-height: 85vh; overflow: auto; }
.faint { color: var(--faint); }
.badge { padding: 0.1em 0.55em; border-radius: 1em; font-size: 0.85em; font-weight: 600;
  white-space: nowrap; }
.good { color: var(--good); background: var(--good-fill); }
.bad { color: var(--bad); background: var(--bad-fill); }
.warn { color: var(--warn); background: var(--warn-fill); }
.note { color: var(--note); background: var(--note-fill); }
.muted { color: var(--muted); background: var(--muted-fill); }
.legend .badge { margin-left: 0.8em; border-radius: 0.2em; }
.legend .badge:first-child { margin-left: 0; }
.grid { border-collapse: separate; border-spacing: 0; font-size: 13px; }
.grid th { padding: 0 0.6rem 0 0; background: var(--page); font-weight: 400; white-space: nowrap; }
.grid thead th { position: sticky; top: 0; z-index: 1; padding: 0.3rem 0; vertical-align: bottom; }
.grid thead span { display: block; margin: auto; writing-mode: vertical-rl; rotate: 180deg; }
.grid tbody th { position: sticky; left: 0; }
.grid td { min-width: 1.7rem; padding: 0; border-left: 1px solid var(--line); font-weight: 600;
  text-align: center; }
.grid tbody tr:hover th { background: var(--panel); }
)css";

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
