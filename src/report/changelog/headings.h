#pragma once

#include <string_view>

#include "history/changelog.h"
#include "report/changelog/phrase.h"

// The words that the Markdown and the page share around the notes.
namespace opcompat {

Phrase TitleOf(const Changelog& changelog);

// False for one comparison of two sources, which the title names already.
bool HasStepHeadings(const Changelog& changelog);

Phrase HeadingOf(const ChangelogStep& step);

Phrase DescribeSkipped(const SkippedCommit& skipped);

inline constexpr std::string_view kSkippedHeading = "Commits that could not be read";
inline constexpr std::string_view kSkippedExplanation =
    "Their changes are listed under the next commit that could be read, if there is one.";

}  // namespace opcompat
