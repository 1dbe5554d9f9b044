#include "commands/gate/check_models.h"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "model/change_impact.h"
#include "report/sections/model_section.h"

namespace opcompat {
namespace {

ChangedOps ChangedOpsOf(const GateResult& gate) {
  if (!gate.today.ops) throw Error("checking a model needs the whole list of ops; give --ops");
  ChangedOps ops{.today = TargetOf(*gate.today.ops)};
  if (gate.base.ops) ops.recorded = *(ops.base = TargetOf(*gate.base.ops));
  for (const ProjectState* state : {&gate.base, &gate.today}) {
    if (!state->history) continue;
    ops.recorded.registries.push_back(std::make_shared<Registry>(state->history->Latest()));
  }
  return ops;
}

}  // namespace

void CheckModels(const std::vector<std::string>& paths, const GateResult& gate, Sources& sources,
                 Report& report) {
  if (paths.empty()) return;
  const ChangedOps ops = ChangedOpsOf(gate);
  Targets targets(sources);
  std::vector<GatedModel> models;
  std::set<std::string> other_ops;
  for (const std::string& path : paths) {
    ChangeImpact impact = ImpactOn(ReadModel(ReadModelFile(path)), ops, targets);
    const bool is_newly_broken = std::ranges::any_of(impact.findings, [](const Finding& finding) {
      return finding.severity == Severity::kError && !finding.preexisting;
    });
    const bool is_newly_risky = std::ranges::any_of(impact.findings, [](const Finding& finding) {
      return !finding.backward && !finding.preexisting;
    });
    models.push_back({path, impact.loads, impact.usable, !impact.usable && !is_newly_broken,
                      impact.usable && is_newly_risky});
    other_ops.merge(impact.other_ops);
    Append(report.findings, std::move(impact.findings));
  }
  report.sections.push_back(MakeGatedModelsSection(models));
  report.notes.emplace_back("The models' shapes, tensor values and structure were not checked.");
  if (other_ops.empty()) return;
  constexpr std::size_t kLongestList = 200;
  report.notes.push_back(
      fmt::format("Not checked in the models, since this project never had them: {} ({}).",
                  Count(other_ops.size(), "op"),
                  Abbreviate(Join({other_ops.begin(), other_ops.end()}, ", "), kLongestList)));
}

}  // namespace opcompat
