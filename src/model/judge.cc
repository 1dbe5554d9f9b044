#include "model/judge.h"

#include <algorithm>

#include "model/graph_faults.h"
#include "model/kernel_faults.h"
#include "model/model_rules.h"
#include "model/node.h"
#include "registry/kernel_rules.h"

namespace opcompat {

const Rule kUnknownOp{
    .id = "unknown-op",
    .severity = Severity::kError,
    .why =
        "A node names neither an op of the runtime nor a function of the model, so it fails with "
        "\"Op type not registered\".",
    .example = "A graph has BatchMatMulV3, which 2.4 lacks.",
    .fix = "Upgrade the runtime, or load the library that registers the op before the model.",
};

const Rule kOpUnchecked{
    .id = "op-unchecked",
    .severity = Severity::kInfo,
    .why =
        "None of the op lists has the op, so its nodes were not checked. Lists leave out internal "
        "ops, whose names start with an underscore.",
    .example = "An optimised graph has _FusedConv2D.",
    .fix = "Add a source that has the op, or try the model on the runtime itself.",
};

namespace {

// Returns the signature of the function or op called `name`, or null.
const pb::OpDef* SignatureOf(const std::string& name, const Graph& graph, const Target& target) {
  const auto function = graph.functions.find(name);
  if (function != graph.functions.end()) return &function->second;
  const OpEntry* op = target.FindOp(name);
  return op == nullptr ? nullptr : op->def.get();
}

Effect EffectAt(Site site, const ModelFault& fault, const Target& target) {
  if (site == Site::kUnreached) return Effect::kOnlyUnreached;
  if (fault.passes_import) return Effect::kStopsUse;
  const bool is_instantiated =
      site == Site::kCalled &&
      target.TreatsFunctionsAs(FunctionSupport::kInstantiated) == Support::kYes;
  return site == Site::kGraph || (is_instantiated && fault.stops_instantiation)
             ? Effect::kStopsImport
             : Effect::kStopsUse;
}

void AddNodeFault(const ModelFault& fault, const NodesBySite& sites, const Target& target,
                  ModelVerdict& verdict) {
  const bool is_ignored = fault.rule == &kUnknownAttr && target.release != nullptr &&
                          target.release->ignores_unknown_attrs;
  if (is_ignored && fault.is_at_default) return;
  const bool is_only_risky = is_ignored || fault.rule->severity == Severity::kWarning;
  for (const auto& [site, nodes] : sites) {
    if (!is_only_risky) {
      verdict.Add(fault, EffectAt(site, fault, target), nodes);
    } else if (site != Site::kUnreached) {
      verdict.Add(fault, Effect::kRisky, nodes);
    }
  }
}

void AddUnlistedOp(const std::string& op, const std::vector<Use>& uses, const Target& target,
                   ModelVerdict& verdict) {
  const ModelFault unchecked{.rule = &kOpUnchecked,
                             .op = op,
                             .problem = "is internal, so it is unchecked",
                             .missing_op = op};
  const ModelFault unknown{.rule = &kUnknownOp,
                           .op = op,
                           .problem = "is not registered",
                           .missing_op = op,
                           .stops_instantiation = true};
  NodesBySite sites;
  for (const Use& use : uses) {
    if (!use.form->is_binding) sites[use.site].Add(use.nodes);
  }
  if (!IsInternalName(op)) return AddNodeFault(unknown, sites, target, verdict);
  for (const auto& [site, nodes] : sites) verdict.Add(unchecked, Effect::kUnchecked, nodes);
  if (!target.ListsCpuKernels() || !target.release->contents->KernelsOf(op).kernel().empty())
    return;
  AddNodeFault({.rule = &kKernelMissing,
                .op = op,
                .problem = "has no kernel, so it is probably not registered"},
               sites, target, verdict);
}

}  // namespace

void ModelVerdict::Add(const ModelFault& fault, Effect effect, const NodeTally& nodes) {
  loads = loads && effect != Effect::kStopsImport;
  usable = usable && effect < Effect::kStopsUse;
  FaultImpact& impact = faults[fault];
  const std::size_t count = impact.nodes.count + nodes.count;
  if (effect > impact.effect || impact.nodes.count == 0) {
    impact = {std::max(effect, impact.effect), nodes};
  }
  impact.nodes.count = count;
}

ModelJudge::ModelJudge(const Model& model, const Target* producer, Targets& targets)
    : model_(model) {
  producers_.reserve(model.graphs.size());
  for (const Graph& graph : model.graphs) producers_.emplace_back(graph, producer, targets);
}

const SignatureVerdict& ModelJudge::VerdictOf(std::size_t graph, const pb::OpDef& op) {
  const auto [slot, is_new] = verdicts_.try_emplace({graph, &op});
  if (is_new) {
    const Graph& judged = model_.graphs[graph];
    slot->second = JudgeNodes(judged.uses.at(op.name()), op, judged, producers_[graph], layouts_);
  }
  return slot->second;
}

const std::vector<std::string>& ModelJudge::NamesToJudge(std::size_t graph) {
  const auto [slot, is_new] = names_to_judge_.try_emplace(graph);
  if (!is_new) return slot->second;
  const Graph& judged = model_.graphs[graph];
  for (const auto& [name, uses] : judged.uses) {
    if (const auto function = judged.functions.find(name); function != judged.functions.end()) {
      const SignatureVerdict& calls = VerdictOf(graph, function->second);
      if (calls.faults.empty() && calls.dtypes.size() == calls.dtypes.count({})) continue;
    }
    slot->second.push_back(name);
  }
  return slot->second;
}

void ModelJudge::AddEdgeFaults(std::size_t graph, const Target& target, ModelVerdict& verdict) {
  const Graph& judged = model_.graphs[graph];
  for (const auto& [names, edges] : judged.edges) {
    const auto& [from, to] = names;
    EdgeOps ops{SignatureOf(from, judged, target), SignatureOf(to, judged, target)};
    if (ops.from == nullptr && ops.to == nullptr) continue;
    // A list of custom ops lacks the TensorFlow ops that they are connected to. Those are taken
    // from the producer, and a mismatch is blamed on the op that the list has.
    ops.blames_source = ops.to == nullptr;
    const std::string& unlisted = ops.blames_source ? to : from;
    const pb::OpDef*& other = ops.blames_source ? ops.to : ops.from;
    if (other == nullptr && !unlisted.empty()) {
      other = target.release == nullptr ? producers_[graph].LikelyOp(unlisted) : nullptr;
      if (other == nullptr) continue;
    }
    const auto [slot, is_new] = edge_verdicts_.try_emplace({graph, ops});
    if (is_new) slot->second = JudgeEdges(edges, ops, layouts_);
    for (const auto& [fault, sites] : slot->second) AddNodeFault(fault, sites, target, verdict);
  }
}

ModelVerdict ModelJudge::Against(const Target& target) {
  ModelVerdict verdict;
  for (std::size_t index = 0; index < model_.graphs.size(); ++index) {
    const Graph& graph = model_.graphs[index];
    AddGraphFaults(graph, target, verdict);
    for (const StructureFault& fault : graph.structure_faults) {
      AddNodeFault(AsModelFault(fault), {{fault.site, fault.nodes}}, target, verdict);
    }
    AddEdgeFaults(index, target, verdict);
    for (const std::string& name : NamesToJudge(index)) {
      const pb::OpDef* op = SignatureOf(name, graph, target);
      if (op == nullptr) {
        AddUnlistedOp(name, graph.uses.at(name), target, verdict);
        continue;
      }
      const SignatureVerdict& judged = VerdictOf(index, *op);
      for (const auto& [fault, sites] : judged.faults) AddNodeFault(fault, sites, target, verdict);
      for (const auto& [dtypes, sites] : judged.dtypes) {
        for (const ModelFault& fault : FindRuntimeDtypeFaults(name, dtypes, target)) {
          AddNodeFault(fault, sites, target, verdict);
        }
      }
    }
  }
  return verdict;
}

}  // namespace opcompat
