#include "commands/forks/fork.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "commands/apply_config.h"
#include "commands/forks/fork_findings.h"
#include "commands/forks/fork_side.h"
#include "commands/forks/new_op_files.h"
#include "commands/forks/unseen_ops.h"
#include "compat/hidden_op_changes.h"
#include "compat/three_way/compare_fork.h"
#include "compat/unread_op_rules.h"
#include "registry/op_def.h"
#include "report/sections/fork_section.h"

namespace opcompat {
namespace {

std::string DescribeSide(const ForkSide& side) {
  return fmt::format("{} ({})", side.ops.label(), Count(side.ops.ops().size(), "op"));
}

std::string FirstReleaseWith(pb::DataType dtype, const Catalog& releases) {
  const auto first = std::ranges::find_if(releases.all(), [&](const Release& release) {
    return release.behaviour.dtypes.Contains(dtype) == Support::kYes;
  });
  return "tf:" +
         MinorVersionText((first == releases.all().end() ? releases.all().back() : *first).number);
}

// Two files in one checkout find the same types.proto, which is no evidence about the other side.
const DtypeNumbers* DtypesOfOtherSide(const ForkSide* side, const ForkSide& fork) {
  if (side == nullptr || !side->dtypes) return nullptr;
  const bool is_forks =
      side->dtypes->label == fork.dtypes.value().label && side->sources != fork.sources;
  return is_forks ? nullptr : &*side->dtypes;
}

void CompareDtypesOfSides(const Versions<ForkSide*>& sides, Sources& sources,
                          ForkSummary& summary) {
  const ForkSide& fork = *sides.ours;
  if (!fork.dtypes || fork.has_build) return;
  const Versions<const DtypeNumbers*> numbers{DtypesOfOtherSide(sides.base, fork), &*fork.dtypes,
                                              DtypesOfOtherSide(sides.theirs, fork)};
  summary.dtype_sources = MapVersions(
      numbers, [](const DtypeNumbers* side) { return side != nullptr ? side->label : ""; });
  summary.dtypes = CompareDtypeNumbers(
      numbers, [&](pb::DataType dtype) { return FirstReleaseWith(dtype, sources.releases()); });
}

// Upstream's changes to ops that only a build with other macros has. Saved graphs have no internal
// ops.
Findings BreaksOfHiddenOps(const Registry& base, const Registry& upstream) {
  if (base.unread() == nullptr || upstream.unread() == nullptr) return {};
  Findings changes = DiffHiddenOps(base, upstream);
  std::erase_if(changes, [](const Finding& change) {
    return change.backward || change.severity == Severity::kInfo || IsInternalName(change.op);
  });
  return changes;
}

std::vector<std::string> NotesOnForkSource(const ForkSide& fork, std::size_t new_files) {
  if (!fork.cpp_beside_list.empty())
    return {"An ops.pbtxt can lag behind the C++. To compare that, give " + fork.cpp_beside_list};
  if (!fork.top || fork.sources.size() > 1) return {};
  return {fmt::format(
      "Only tensorflow/core/ops{} read. To add a folder of ops, give FORK+FOLDER.",
      new_files == 0 ? " was" : fmt::format(" and {} were", Count(new_files, "new file")))};
}

}  // namespace

CommandResult RunFork(Workspace& workspace, const ForkRequest& request) {
  const ReadingFindings& reading = workspace.CollectReadingFindings();
  ForkSide fork = LoadForkSide(workspace, request.fork, false);
  // Nobody here can fix the other sides' C++, so only the fork's findings are reported.
  Findings forks_reading = reading.all();
  // An ops.pbtxt can lag behind its C++, which must not seem to be the fork's doing.
  const bool prefers_lists = fork.ops.unread() == nullptr && !fork.has_build;
  ForkSide base = LoadForkSide(workspace, request.base, prefers_lists);
  std::optional<ForkSide> upstream;
  if (!request.upstream.empty())
    upstream = LoadForkSide(workspace, request.upstream, prefers_lists);
  NewOpFiles new_files = AddOpsOfNewFiles(base, workspace.sources(), fork);
  if (upstream)
    Append(new_files.findings,
           AddForksOpsOfNewFiles(base, fork.ops, workspace.sources(), *upstream).findings);
  const Versions<ForkSide*> sides{&base, &fork, upstream ? &*upstream : nullptr};
  Report report{.title =
                    fmt::format("Compared the fork {} with its base {}{}.", DescribeSide(fork),
                                DescribeSide(base),
                                upstream ? " and with upstream " + DescribeSide(*upstream) : "")};

  UnseenOps unseen = SetAsideUnseenOps(sides, workspace.sources());
  ForkSummary summary{
      .labels = MapVersions(
          sides, [](const ForkSide* side) { return side != nullptr ? side->ops.label() : ""; }),
      .ops = CompareFork(base.ops, fork.ops, upstream ? &upstream->ops : nullptr),
      .left_out_ops = unseen.by_design};
  for (const Finding& finding : unseen.findings) summary.unseen_ops.push_back(finding.op);
  Findings unread = DiffUnreadOps(base.ops, fork.ops);
  for (const Finding& finding : unread) {
    if (finding.op.empty()) {
      summary.has_unread_changes = true;
    } else if (!IsInternalName(finding.op)) {
      summary.unseen_ops.push_back(finding.op);
    }
  }
  if (upstream) Append(summary.ops.upstream_breaks, BreaksOfHiddenOps(base.ops, upstream->ops));
  CompareDtypesOfSides(sides, workspace.sources(), summary);

  report.findings = FindingsOfFork(summary);
  Append(report.findings, std::move(unseen.findings));
  Append(report.findings, std::move(new_files.findings));
  Append(report.findings, std::move(unread));
  Append(report.findings, ReadingFindingsOfFork(std::move(forks_reading), base.ops, fork.ops,
                                                workspace.sources().releases().all().back()));
  report.notes = NotesOnForkSource(fork, new_files.count);
  report.sections.push_back(MakeForkSection(std::move(summary)));
  return ApplyConfig(workspace, std::move(report));
}

}  // namespace opcompat
