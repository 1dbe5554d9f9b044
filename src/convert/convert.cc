#include "convert/convert.h"

#include <algorithm>
#include <stdexcept>

#include "convert/plan/graph_plan.h"
#include "model/model_rules.h"
#include "model/passes/devices.h"
#include "registry/kernel_rules.h"

namespace opcompat {
namespace {

// Few models need a second round: a change must show more shapes, or add an op that XLA lacks, or
// the model must have fields that the target cannot read.
constexpr int kMostRounds = 32;

// `edits` may be null.
ConversionLog PlanRound(ModelJudge& judge, const ConversionGoal& goal, Targets& loader,
                        FileEdits* edits) {
  std::vector<ModelVerdict> verdicts;
  verdicts.reserve(goal.targets.size());
  for (const Target* target : goal.targets) verdicts.push_back(judge.Against(*target));
  ConversionLog log;
  for (ModelJudge::JudgedGraph& graph : judge.graphs()) {
    const GraphPlan plan(graph, goal, verdicts, loader);
    log.Add(plan.log());
    if (edits != nullptr) plan.AddEdits(*edits);
  }
  return log;
}

bool IsLeft(const ConversionLog& log, const std::string& op) {
  return std::ranges::any_of(log.left, [&](const auto& entry) { return entry.first.first == op; });
}

bool IsAboutNodes(const ModelFault& fault) {
  constexpr std::array kRules{&kUnknownOp,       &kUnknownAttr,   &kMissingAttr,
                              &kDtypeNotAllowed, &kAttrValue,     &kDeprecatedOp,
                              &kDefaultDiffers,  &kKernelMissing, &kCpuKernelLimit};
  return !fault.is_broken_model && std::ranges::count(kRules, fault.rule) > 0;
}

}  // namespace

ConvertedModel::ConvertedModel(Model original, const ConversionGoal& goal, Targets& loader,
                               const JudgeOptions& options)
    : model_(std::move(original)) {
  for (int round = 0; round < kMostRounds; ++round) {
    judge_ = std::make_unique<ModelJudge>(model_, options.producer, loader, options.tags);
    FileEdits edits;
    ConversionLog planned = PlanRound(*judge_, goal, loader, &edits);
    // Only the first round knows the lines of a text file.
    for (auto& [key, left] : planned.left) {
      const auto earlier = log_.left.find(key);
      const bool is_same =
          earlier != log_.left.end() && earlier->second.nodes.size() == left.nodes.size();
      if (is_same) left = earlier->second;
    }
    log_.left.clear();
    log_.Add(planned);
    if (edits.empty()) return;
    judge_.reset();
    model_ = ReadModel(
        ApplyEdits(std::move(model_), std::move(edits.edits), std::move(edits.additions)));
  }
  throw std::logic_error("the rewrites do not come to an end");
}

ConversionLog ForeseeConversion(ModelJudge& judge, const ConversionGoal& goal, Targets& loader) {
  return PlanRound(judge, goal, loader, nullptr);
}

bool Removes(const ConversionLog& log, const std::string& op) {
  const auto is_changed = [&](const auto& entry) { return entry.first.op == op; };
  return !IsLeft(log, op) && (std::ranges::any_of(log.changes, is_changed) ||
                              (log.drops_demands && op.ends_with("PartitionedCall")));
}

bool Removes(const ConversionLog& log, const ModelFault& fault) {
  if (IsAboutXla(fault)) return log.drops_demands;
  if (fault.op.empty() && log.droppable_fields.contains(fault.subject)) return true;
  if (fault.rule == &kDeviceMissing) return log.drops_pins;
  if (fault.rule == &kObjectUnknown)
    return log.drops_gradients && fault.subject == "captured_tensor";
  // An op that is neither changed nor left was in the dropped gradients alone.
  return IsAboutNodes(fault) &&
         (Removes(log, fault.op) || (log.drops_gradients && !IsLeft(log, fault.op)));
}

}  // namespace opcompat
