#include "model/passes/compile_pass.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "graph/node_def.h"
#include "model/model_rules.h"
#include "model/passes/devices.h"

namespace opcompat {

const Rule kXlaMissing{
    .id = "xla-missing",
    .severity = Severity::kError,
    .why =
        "A function must be compiled, and the build has no XLA. The bundled releases are "
        "conda-forge's builds, which up to 2.7 lack it although other builds of those versions may "
        "not.",
    .example = "A function was saved with jit_compile=True.",
    .fix =
        "Export the model without jit_compile, or record a build that has XLA with 'opcompat "
        "capture'.",
};

const Rule kXlaUnsupported{
    .id = "xla-unsupported",
    .severity = Severity::kError,
    .why =
        "A function must be compiled, and XLA has no kernel for one of its ops. XLA's kernels are "
        "known for the CPU only, so with --device gpu this is a warning.",
    .example = "A function with jit_compile=True calls tf.print.",
    .fix = "Move the op out of the compiled function, or export the model without jit_compile.",
};

namespace {

// The compiler rewrites these before it looks for kernels.
bool IsRewrittenForXla(std::string_view op) {
  constexpr auto kOps = std::to_array<std::string_view>(
      {"AccumulateNV2", "ControlTrigger", "Enter", "Exit", "LoopCond", "Merge", "NextIteration",
       "ParallelConcat", "Switch"});
  return IsInternalName(op) || std::ranges::count(kOps, op) > 0;
}

// Marks the nodes that depend on the values of the function's inputs. The others may be folded into
// constants by their plain kernels.
std::vector<bool> NodesThatVary(const Body& function) {
  std::vector<bool> varies(function.nodes.size());
  for (std::size_t position = 0; position < varies.size(); ++position) {
    const Node& node = function.nodes[position];
    if (node.op().starts_with("Shape") || node.op() == "Size" || node.op() == "Rank") continue;
    varies[position] = std::ranges::any_of(node.inputs, [&](const TensorSource& input) {
      return input.arg != kNowhere || (input.node != kNowhere && varies[input.node]);
    });
  }
  return varies;
}

class CompilePass : public Pass {
 public:
  explicit CompilePass(const PassContext& context) : context_(context) {
    const Graph& graph = context.graph();
    for (const auto& [op, uses] : context.index.uses()) {
      for (const Use& use : uses) {
        const auto compiles = [&](const FunctionReference& reference) {
          return CompilesFunction(*use.form, reference, graph);
        };
        if (use.site.Runs() && std::ranges::any_of(use.form->references, compiles)) {
          callers_[use.site].Add(use.nodes);
        }
      }
    }
    for (int body = 1; std::cmp_less(body, graph.bodies.size()); ++body) {
      if (context.index.SiteOf(body, kNowhere).is_compiled) AddCompiledNodes(body);
    }
  }

  void Run(const Target& target, FaultSink& faults) override {
    if (!target.is_release || callers_.empty() || IgnoresDemandToCompile(*target.release)) return;
    const Support has_xla = target.release->behaviour.has_xla.Is(true);
    if (has_xla != Support::kYes) return faults.Add(MissingXla(has_xla, target), callers_);
    for (const auto& [op, nodes] : compiled_) {
      const OpEntry* entry = target.release->FindOp(op);
      const Support support = target.release->behaviour.compiled_ops.Contains(std::string(op));
      if (entry == nullptr || support == Support::kYes) continue;
      const ModelFault fault = UnsupportedByXla(std::string(op), support, target);
      for (const auto& [site, tally] : entry->def->is_stateful() ? nodes.all : nodes.varying) {
        faults.Add(IsDroppedBySessions(*entry->def, site) ? OnlyInPython(fault) : fault, site,
                   tally);
      }
    }
  }

 private:
  struct CompiledNodes {
    NodesBySite all{}, varying{};
  };

  void AddCompiledNodes(int body) {
    const Body& function = context_.graph().bodies[body];
    const std::vector<bool> varies = NodesThatVary(function);
    for (int node = 0; std::cmp_less(node, function.nodes.size()); ++node) {
      const std::string& op = function.nodes[node].op();
      const Site site = context_.index.SiteOf(body, node);
      if (IsRewrittenForXla(op) || context_.graph().functions.contains(op)) continue;
      compiled_[op].all[site].Add(context_.index.TallyOf(body, node));
      if (varies[node]) compiled_[op].varying[site].Add(context_.index.TallyOf(body, node));
    }
  }

  ModelFault MissingXla(Support has_xla, const Target& target) const {
    const bool is_known = has_xla == Support::kNo;
    // Up to 2.4, Python drops the demand to compile when it rebuilds a function from its objects.
    const bool python_compiles =
        context_.graph().objects.nodes().empty() || target.release->number >= VersionNumber{2, 5};
    return {
        .rule = &kXlaMissing,
        .subject = "XLA",
        .problem = fmt::format("a function must be compiled, but the measured build {} no XLA",
                               is_known ? "has" : "may have"),
        .stage = is_known ? Stage::kRun : Stage::kUnchecked,
        .loaders =
            python_compiles ? LoaderSet::All() : LoaderSet{Loader::kSession, Loader::kServing},
        .cause = "a call that needs XLA",
        .workaround =
            "export the model without jit_compile, or check your own build with 'opcompat capture'",
        .depends_on_ops = false};
  }

  static ModelFault UnsupportedByXla(const std::string& op, Support support, const Target& target) {
    const bool is_known = support == Support::kNo;
    return {.rule = is_known ? &kXlaUnsupported : &kKernelUnchecked,
            .op = op,
            .subject = "XLA",
            .problem = fmt::format("must be compiled, but {} no XLA kernel",
                                   is_known ? "has" : "may have"),
            .stage = !is_known                       ? Stage::kUnchecked
                     : target.device == Device::kGpu ? Stage::kRisk
                                                     : Stage::kPlacement,
            .cause = op + " in a compiled function",
            .workaround = "move it out of the compiled function"};
  }

  const PassContext& context_;
  // The nodes that make XLA compile a function.
  NodesBySite callers_;
  // The nodes that XLA compiles, by op.
  std::map<std::string_view, CompiledNodes> compiled_;
};

}  // namespace

std::unique_ptr<Pass> MakeCompilePass(const PassContext& context) {
  return std::make_unique<CompilePass>(context);
}

}  // namespace opcompat
