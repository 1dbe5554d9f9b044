#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "report/html/html_page.h"

namespace opcompat {

// A button that keeps only one kind of item on the page. Its strings are not escaped.
struct FilterButton {
  // The topic that the page's script gives to such items.
  std::string_view value;
  // One of the tone classes of page.css.
  std::string_view tone;
  std::size_t count;
  std::string_view label;
};

// Appends a search box, a menu of dtypes and the buttons to the page, with their style and script.
// The page's own script must be appended later, and call `setUpFilters` of filters.js.
void AppendFilterBar(HtmlPage& page, const std::vector<FilterButton>& buttons);

}  // namespace opcompat
