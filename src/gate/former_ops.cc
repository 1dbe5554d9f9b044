#include "gate/former_ops.h"

#include <algorithm>
#include <set>
#include <utility>

#include "compat/compare_registries.h"
#include "compat/rules.h"
#include "compat/unread_op_rules.h"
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

// The build does not read the config, so its macros and headers may still be those of the base.
void JudgeWithFormerSettings(const Sources& sources, const ProposedChange& change,
                             const Sides& sides, const std::set<FindingKey>& known,
                             GateResult& result) {
  const CppOptions& former = sides.base_files.unborrowed_cpp;
  if (!sides.base.files.config || sides.base.reading.files.empty() ||
      former == sides.today.files.cpp)
    return;
  result.notes.emplace_back("The change edits the config's [cpp] settings.");
  for (const std::string& path : sides.today.files.ops) {
    if (!change.HadPath(path) || !change.after->Has(path)) continue;
    for (Finding& finding : DiffFormerOps(sources, change, path, former)) {
      if (finding.severity != Severity::kError || finding.preexisting ||
          known.contains(KeyOf(finding)))
        continue;
      finding.rule = &kHiddenOpChanged;
      finding.severity = Severity::kWarning;
      finding.message = "with the base's [cpp] settings: " + finding.message;
      finding.fix = "Make sure that your build has the new settings too.";
      finding.cause.clear();
      result.findings.push_back(std::move(finding));
    }
  }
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
  JudgeWithFormerSettings(sources, change, sides, known, result);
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
