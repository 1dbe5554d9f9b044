#pragma once

#include <string_view>

// What the changelog's page adds to an HtmlPage.
namespace opcompat {

std::string_view ChangelogStyle();

// The search and the filters.
std::string_view ChangelogScript();

}  // namespace opcompat
