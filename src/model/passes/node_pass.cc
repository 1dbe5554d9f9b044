#include "model/passes/node_pass.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <vector>

#include "graph/node_def.h"
#include "model/inert_attrs.h"
#include "model/model_rules.h"
#include "model/op_packages.h"
#include "model/passes/kernel_faults.h"
#include "model/passes/node_faults.h"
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
        "None of the op lists has all of the op, so its nodes were not checked. Lists leave out "
        "internal ops, whose names start with an underscore, and a dated release knows some ops "
        "and attrs only by name.",
    .example = "An optimised graph has _FusedConv2D.",
    .fix = "Add a source that has the op, or try the model on the runtime itself.",
};

namespace {

bool IsAboutUnknownAttr(const ModelFault& fault, const Target& target) {
  const OpEntry* op = target.FindOp(fault.op);
  return op != nullptr && op->unknown && std::ranges::count(op->unknown->attrs, fault.subject) > 0;
}

ModelFault UnregisteredOp(const std::string& op, const Target& target) {
  ModelFault fault{.rule = &kUnknownOp,
                   .op = op,
                   .problem = "is not registered",
                   .stage = Stage::kConstruction,
                   .missing_op = op};
  const OpPackage* package = FindPackageOf(op);
  if (package == nullptr) return fault;
  fault.problem = fmt::format("belongs to {}, and is not registered", package->name);
  fault.cause = fmt::format("{} from {}", op, package->name);
  if (std::ranges::count(target.packages, package->name) > 0) {
    fault.rule = &kOpUnchecked;
    fault.problem = fmt::format("belongs to {}, which is built in but unchecked", package->name);
    fault.stage = Stage::kUnchecked;
  }
  return fault;
}

class NodePass : public Pass {
 public:
  explicit NodePass(const PassContext& context) : context_(context) {
    // Calls that are valid on every runtime need no second look.
    for (const auto& [name, uses] : context.index.uses()) {
      if (const Body* function = context.graph().FindFunction(name)) {
        const SignatureVerdict calls = JudgeNodes(uses, function->signature(), context);
        const auto has_dtypes = [](const auto& call) { return !call.first.dtypes.empty(); };
        if (calls.faults.empty() && std::ranges::none_of(calls.kernels, has_dtypes)) continue;
      }
      names_.push_back(name);
    }
  }

  void Run(const Target& target, FaultSink& faults) override {
    for (const std::string_view name : names_) {
      const pb::OpDef* op = context_.SignatureOf(name, target);
      if (op == nullptr) {
        AddUnlistedOp(std::string(name), target, faults);
        continue;
      }
      const auto [slot, is_new] = verdicts_.try_emplace(op);
      if (is_new) slot->second = JudgeNodes(context_.index.UsesOf(name), *op, context_);
      for (const auto& [fault, sites] : slot->second.faults) {
        if (IsAboutUnknownAttr(fault, target)) {
          faults.Add({.rule = &kOpUnchecked,
                      .op = fault.op,
                      .subject = fault.subject,
                      .problem = fmt::format("attr '{}' is known only by name, so it is unchecked",
                                             fault.subject),
                      .stage = Stage::kUnchecked},
                     sites);
        } else if (fault.rule == &kUnknownAttr) {
          AddUnknownAttr(fault, sites, target, faults);
        } else {
          faults.Add(fault, sites);
        }
      }
      for (const auto& [request, sites] : slot->second.kernels) {
        AddKernelFaults(op->name(), request, sites, target, faults);
      }
    }
  }

 private:
  void AddUnknownAttr(ModelFault fault, const NodesBySite& sites, const Target& target,
                      FaultSink& faults) const {
    if (target.release != nullptr && target.release->ignores_unknown_attrs) {
      if (fault.is_at_default || IsInertAttr(fault.op, fault.subject)) return;
      fault.stage = fault.is_needed_to_run ? Stage::kRun : Stage::kRisk;
    }
    // Python removes such an attr from the main graph if the model's own op list gives its default.
    const bool is_removed = fault.is_at_default && context_.graph().own_ops.Find(fault.op);
    for (const auto& [site, nodes] : sites) {
      fault.loaders = is_removed && site.depth == Depth::kGraph
                          ? LoaderSet{Loader::kSession, Loader::kServing}
                          : LoaderSet::All();
      faults.Add(fault, site, nodes);
    }
  }

  void AddUnlistedOp(const std::string& op, const Target& target, FaultSink& faults) {
    const auto [slot, is_new] = sites_of_unlisted_.try_emplace(op);
    NodesBySite& sites = slot->second;
    if (is_new) {
      for (const Use& use : context_.index.UsesOf(op)) {
        if (!use.is_binding) sites[use.site].Add(use.nodes);
      }
    }
    if (target.FindOp(op) != nullptr) {
      return faults.Add({.rule = &kOpUnchecked,
                         .op = op,
                         .problem = "is known only by name, so it is unchecked",
                         .stage = Stage::kUnchecked},
                        sites);
    }
    if (!IsInternalName(op)) return faults.Add(UnregisteredOp(op, target), sites);
    faults.Add({.rule = &kOpUnchecked,
                .op = op,
                .problem = "is internal, so it is unchecked",
                .stage = Stage::kUnchecked,
                .missing_op = op},
               sites);
    if (!target.ListsCpuKernels() || !target.release->contents->KernelsOf(op).kernel().empty())
      return;
    faults.Add({.rule = &kKernelMissing,
                .op = op,
                .problem = "has no kernel, so it is probably not registered",
                .stage = Stage::kRisk},
               sites);
  }

  const PassContext& context_;
  std::vector<std::string_view> names_;
  std::map<const pb::OpDef*, SignatureVerdict> verdicts_;
  std::map<std::string, NodesBySite> sites_of_unlisted_;
};

}  // namespace

std::unique_ptr<Pass> MakeNodePass(const PassContext& context) {
  return std::make_unique<NodePass>(context);
}

}  // namespace opcompat
