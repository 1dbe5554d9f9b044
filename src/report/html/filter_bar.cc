#include "report/html/filter_bar.h"

#include <fmt/format.h>

#include "report/escape.h"

namespace opcompat {

void AppendFilterBar(HtmlPage& page, const std::vector<FilterButton>& buttons) {
  // The bar does nothing without scripts, so it is hidden until the script shows it.
  page.body +=
      "<search id=\"filters\" hidden>\n<div>"
      "<input id=\"search\" type=\"search\" aria-label=\"Search\" "
      "placeholder=\"Search ops, attrs and dtypes\">"
      "<select id=\"dtype\" aria-label=\"Dtype\"><option value=\"\">Every dtype</option></select>"
      "<button id=\"reset\" hidden>Reset</button>"
      "<output id=\"status\" class=\"faint\"></output></div>\n<div>";
  for (const FilterButton& button : buttons) {
    page.body += fmt::format(
        "<button class=\"{}\" value=\"{}\" aria-pressed=\"false\"><b>{}</b> {}</button>\n",
        button.tone, EscapeHtml(button.value), button.count, EscapeHtml(button.label));
  }
  page.body += "</div></search>\n";
  page.style +=
#include "report/html/filters.css.inc"
      ;
  page.script +=
#include "report/html/filters.js.inc"
      ;
}

}  // namespace opcompat
