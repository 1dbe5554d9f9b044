#include "gate/former_ops.h"

#include <algorithm>
#include <set>
#include <utility>

#include "compat/compare_registries.h"
#include "compat/rules.h"
#include "gate/preexisting.h"

namespace opcompat {
namespace {

// Returns no findings if the ops at the former path cannot be read, since the change may have left
// only a part of them there.
Findings DiffFormerOps(const Sources& sources, const ProposedChange& change,
                       const std::string& path, const CppOptions& options) try {
  CppReading before;
  CppReading after;
  const Registry was = sources.LoadRegistry(*change.before, path, options, before);
  Findings findings =
      DiffRegistries(was, sources.LoadRegistry(*change.after, path, options, after));
  MarkAsPreexisting(findings, DiffRegistries(was, was));
  return findings;
} catch (const MissingGitData&) {
  throw;
} catch (const Error&) {
  return {};
}

bool HaveOpsMoved(const Sides& sides) {
  const SourceList& todays = sides.today.files.ops;
  const auto is_left = [&](const std::string& path) {
    return std::ranges::count(todays, NormalPath(path), NormalPath) == 0;
  };
  return std::ranges::any_of(todays, [](const std::string& path) { return Disk().Has(path); }) &&
         !sides.base_files.is_gathered && std::ranges::any_of(sides.base.files.ops, is_left);
}

}  // namespace

void JudgeFormerOps(const Sources& sources, const ProposedChange& change, const Sides& sides,
                    GateResult& result) {
  if (!sides.base.ops) return;
  if (HaveOpsMoved(sides))
    result.notes.push_back(
        fmt::format("The ops have moved: they were in {}.", sides.base.ops->label()));
  std::set<FindingKey> known;
  for (const Finding& finding : result.findings) {
    if (!finding.preexisting) known.insert(KeyOf(finding));
  }
  for (const std::string& former : sides.base_files.former_ops) {
    if (!change.HadPath(former) || !change.after->Has(former)) continue;
    for (Finding& finding : DiffFormerOps(sources, change, former, sides.base.files.cpp)) {
      // C++ can move out of a folder that stays in use. A list that stays should keep its ops.
      const bool has_moved = finding.rule == &kOpRemoved && !sides.today.reading.files.empty();
      if (finding.severity == Severity::kError && !finding.backward && !has_moved &&
          !known.contains(KeyOf(finding)))
        result.findings.push_back(std::move(finding));
    }
  }
}

}  // namespace opcompat
