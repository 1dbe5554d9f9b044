#pragma once

#include <string>

#include "history/changelog.h"

// Markdown and HTML put the newest step first, and JSON puts the oldest first.
namespace opcompat {

// `is_verbose` lists each unreadable commit, instead of each run of them. JSON always does.
std::string ChangelogAsMarkdown(const Changelog& changelog, bool is_verbose);

// One self-contained page.
std::string ChangelogAsHtml(const Changelog& changelog, bool is_verbose);

std::string ChangelogAsJson(const Changelog& changelog);

}  // namespace opcompat
