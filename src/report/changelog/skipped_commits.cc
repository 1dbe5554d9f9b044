#include "report/changelog/skipped_commits.h"

#include <fmt/format.h>

#include <span>

#include "base/text.h"
#include "report/changelog/headings.h"

namespace opcompat {
namespace {

using SkippedRun = std::span<const SkippedCommit>;

std::vector<SkippedRun> SplitIntoRuns(const Changelog& changelog, bool is_verbose) {
  std::vector<SkippedRun> runs;
  for (const SkippedCommit& skipped : changelog.skipped) {
    if (skipped.follows_skipped && !is_verbose && !runs.empty()) {
      runs.back() = {runs.back().data(), runs.back().size() + 1};
    } else {
      runs.emplace_back(&skipped, 1);
    }
  }
  return runs;
}

}  // namespace

std::vector<Phrase> DescribeSkippedCommits(const Changelog& changelog, bool is_verbose) {
  std::vector<Phrase> lines;
  for (const SkippedRun run : SplitIntoRuns(changelog, is_verbose)) {
    Phrase& line = lines.emplace_back();
    if (run.size() == 1) {
      line.Append(NameCommit(run.front().commit)).Words(": ");
    } else {
      line.Words(fmt::format("{} commits in a row (--verbose lists them), from ", run.size()))
          .Append(NameCommit(run.front().commit))
          .Words(" to ")
          .Append(NameCommit(run.back().commit))
          .Words(". The first: ");
    }
    line.Code(run.front().reason);
  }
  return lines;
}

std::vector<std::string> WarningsAboutSkippedCommits(const Changelog& changelog, bool is_verbose) {
  std::vector<std::string> lines;
  for (const SkippedRun run : SplitIntoRuns(changelog, is_verbose)) {
    const std::string& first = run.front().commit.short_id;
    const std::string commits = run.size() == 1 ? "commit " + first
                                                : fmt::format("{} commits, {} to {}", run.size(),
                                                              first, run.back().commit.short_id);
    lines.push_back(Printable(fmt::format("skipped {}: {}", commits, run.front().reason)));
  }
  return lines;
}

}  // namespace opcompat
