#pragma once

#include "history/changelog.h"
#include "report/changelog/phrase.h"

// The titles and headings that the Markdown and HTML changelogs share.
namespace opcompat {

Phrase TitleOf(const Changelog& changelog);

// False for one comparison of two sources, which the title names already.
bool HasStepHeadings(const Changelog& changelog);

Phrase HeadingOf(const ChangelogStep& step);

// Returns the commit's id, subject and date.
Phrase NameCommit(const CommitSummary& commit);

}  // namespace opcompat
