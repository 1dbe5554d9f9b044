#include "report/changelog/headings.h"

namespace opcompat {

Phrase NameCommit(const CommitSummary& commit) {
  return Phrase().Code(commit.short_id).Words(" " + commit.subject + " (" + commit.date + ")");
}

Phrase TitleOf(const Changelog& changelog) {
  return Phrase().Words("Op changes from ").Code(changelog.from).Words(" to ").Code(changelog.to);
}

bool HasStepHeadings(const Changelog& changelog) {
  return changelog.steps.size() != 1 || changelog.steps[0].commit.has_value();
}

Phrase HeadingOf(const ChangelogStep& step) {
  if (step.commit) return NameCommit(*step.commit);
  return Phrase().Code(step.to).Words(" (since ").Code(step.from).Words(")");
}

}  // namespace opcompat
