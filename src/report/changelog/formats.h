#pragma once

#include <string>

#include "history/changelog.h"

// Markdown and HTML put the newest step first; JSON keeps the order of time.
namespace opcompat {

std::string ChangelogAsMarkdown(const Changelog& changelog);

// One self-contained page.
std::string ChangelogAsHtml(const Changelog& changelog);

std::string ChangelogAsJson(const Changelog& changelog);

}  // namespace opcompat
