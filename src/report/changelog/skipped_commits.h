#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "history/changelog.h"
#include "report/changelog/phrase.h"

// What a changelog says about the commits whose ops could not be read. Consecutive commits share
// one line, because one mistake usually makes all of them unreadable. With `is_verbose`, each
// commit has its own line.
namespace opcompat {

inline constexpr std::string_view kSkippedHeading = "Commits that could not be read";
inline constexpr std::string_view kSkippedExplanation =
    "Their changes are listed under the next commit that could be read, if there is one.";

// Returns the lines for the changelog itself.
std::vector<Phrase> DescribeSkippedCommits(const Changelog& changelog, bool is_verbose);

// Returns the lines for standard error, escaped for a terminal.
std::vector<std::string> WarningsAboutSkippedCommits(const Changelog& changelog, bool is_verbose);

}  // namespace opcompat
