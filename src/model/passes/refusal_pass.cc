#include "model/passes/refusal_pass.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "graph/node_def.h"
#include "model/limits/kernel_limits.h"
#include "model/model_rules.h"
#include "model/passes/devices.h"
#include "registry/dtype.h"
#include "registry/kernel_rules.h"

namespace opcompat {

const Rule kCpuKernelLimit{
    .id = "cpu-kernel-limit",
    .severity = Severity::kError,
    .why =
        "The op has a CPU kernel, but that kernel fails on a layout, a dilation, a grouping, a "
        "window, a rank or a dtype that the node has. This is measured with oneDNN turned off, "
        "since it depends on the "
        "processor whether TensorFlow uses that. Without --device this is a warning.",
    .example = "A MaxPool node has data_format = \"NCHW\".",
    .fix = "Export the model in a form that the CPU kernel takes, or run it on a GPU.",
};

namespace {

using Feature = KernelCheck::Feature;

// Returns the convolutions whose input has more channels than their filter takes.
NodesBySite GroupedConvolutions(const PassContext& context, std::string_view op,
                                const KernelCheck& check) {
  NodesBySite sites;
  const std::vector<Body>& bodies = context.graph().bodies;
  for (int body = 0; std::cmp_less(body, bodies.size()); ++body) {
    for (int node = 0; std::cmp_less(node, bodies[body].nodes.size()); ++node) {
      if (bodies[body].nodes[node].op() == op && HasFeature(context.shapes.Of(body, node), check)) {
        sites[context.index.SiteOf(body, node)].Add(context.index.TallyOf(body, node));
      }
    }
  }
  return sites;
}

ModelFault RefusalOf(const std::string& op, const KernelCheck& check) {
  std::string feature = fmt::format("{} = {}", check.attr, check.value);
  std::string workaround = "cast to a dtype that the kernel runs";
  if (check.feature == Feature::kString) {
    workaround = check.attr == "data_format" ? "export the model with channels last"
                                             : "export the model with another value";
  } else if (check.feature == Feature::kDilated) {
    feature = "dilation";
    workaround = "express the dilation with SpaceToBatchND";
  } else if (check.feature == Feature::kGrouped) {
    feature = "grouped convolution";
    workaround = "split it into one convolution for each group";
  }
  const bool is_measured = check.runs == Support::kNo;
  return {.rule = is_measured ? &kCpuKernelLimit : &kKernelUnchecked,
          .op = op,
          .subject = check.attr,
          .problem =
              fmt::format("the CPU kernel {} {}", is_measured ? "refuses" : "may refuse", feature),
          .stage = is_measured ? Stage::kRun : Stage::kUnchecked,
          .cause = fmt::format("{} with {}", op, feature),
          .workaround = workaround};
}

// Cast is registered for all dtypes, and its kernel converts only between numbers.
FaultsBySite ImpossibleCasts(const GraphIndex& index) {
  const auto is_number = [](pb::DataType dtype) {
    return dtype != pb::DT_STRING && dtype != pb::DT_RESOURCE && dtype != pb::DT_VARIANT;
  };
  FaultsBySite faults;
  for (const Use& use : index.UsesOf("Cast")) {
    const pb::AttrValue* from = FindNodeAttr(use.form->node, "SrcT");
    const pb::AttrValue* to = FindNodeAttr(use.form->node, "DstT");
    if (from == nullptr || to == nullptr || !from->has_type() || !to->has_type()) continue;
    if (from->type() == to->type() || (is_number(from->type()) && is_number(to->type()))) continue;
    const std::string cast =
        fmt::format("from {} to {}", DtypeShortName(from->type()), DtypeShortName(to->type()));
    const ModelFault fault{.rule = &kKernelMissing,
                           .op = "Cast",
                           .problem = "has no kernel " + cast,
                           .stage = Stage::kRun,
                           .cause = "a Cast " + cast,
                           .workaround = "convert text with StringToNumber or AsString",
                           .depends_on_ops = false,
                           .is_broken_model = true};
    if (use.site.Runs()) faults[fault][use.site].Add(use.nodes);
  }
  return faults;
}

class RefusalPass : public Pass {
 public:
  explicit RefusalPass(const PassContext& context)
      : context_(context), casts_(ImpossibleCasts(context.index)) {}

  void Run(const Target& target, FaultSink& faults) override {
    if (!target.is_release) return;
    faults.Add(casts_);
    for (const auto& [op, checks] : target.release->behaviour.kernel_checks) {
      if (context_.index.UsesOf(op).empty()) continue;
      for (const KernelCheck& check : checks) {
        if (check.runs != Support::kYes) AddRefused(op, check, target, faults);
      }
    }
  }

 private:
  void AddRefused(const std::string& op, const KernelCheck& check, const Target& target,
                  FaultSink& faults) {
    const NodesBySite& sites = NodesWith(op, check);
    if (sites.empty()) return;
    std::vector<std::pair<std::string, pb::DataType>> dtypes;
    if (const auto dtype = DtypeFromShortName(check.value);
        dtype && check.feature == Feature::kDtype) {
      dtypes.emplace_back(check.attr, *dtype);
    }
    // A missing kernel is a fault of its own.
    if (target.release->HasKernel(Device::kCpu, op, dtypes) == Support::kNo) return;
    std::optional<ModelFault> fault = RefusalOf(op, check);
    if (check.runs == Support::kNo) {
      fault = OnDeviceOf(target, *fault, target.release->HasKernel(Device::kGpu, op, dtypes));
    }
    for (const auto& [site, nodes] : sites) {
      if (fault && site.Runs() && !IsCompiledBy(target, site)) faults.Add(*fault, site, nodes);
    }
  }

  const NodesBySite& NodesWith(const std::string& op, const KernelCheck& check) {
    const auto [slot, is_new] = nodes_.try_emplace({op, check.feature, check.attr, check.value});
    if (!is_new) return slot->second;
    if (check.feature == Feature::kGrouped)
      return slot->second = GroupedConvolutions(context_, op, check);
    for (const Use& use : context_.index.UsesOf(op)) {
      if (HasFeature({use.form->node}, check)) slot->second[use.site].Add(use.nodes);
    }
    return slot->second;
  }

  const PassContext& context_;
  FaultsBySite casts_;
  std::map<std::tuple<std::string, Feature, std::string, std::string>, NodesBySite> nodes_;
};

}  // namespace

std::unique_ptr<Pass> MakeRefusalPass(const PassContext& context) {
  return std::make_unique<RefusalPass>(context);
}

}  // namespace opcompat
