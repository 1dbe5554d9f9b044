#include "model/passes/limit_pass.h"

#include <fmt/format.h>

#include "model/limits/kernel_limits.h"
#include "model/model_rules.h"
#include "model/passes/devices.h"

namespace opcompat {
namespace {

// The nodes of one op that exceed one limit.
struct Excess {
  std::string_view op;
  // A position among the op's limits.
  std::size_t limit = 0;
  // False if it depends on what a run is given.
  bool is_certain = false;

  auto operator<=>(const Excess&) const = default;
};

class LimitPass : public Pass {
 public:
  explicit LimitPass(const PassContext& context) {
    const std::vector<Body>& bodies = context.graph().bodies;
    for (int body = 0; std::cmp_less(body, bodies.size()); ++body) {
      for (int node = 0; std::cmp_less(node, bodies[body].nodes.size()); ++node) {
        Examine(context, body, node);
      }
    }
  }

  void Run(const Target& target, FaultSink& faults) override {
    if (!target.is_release) return;
    for (const auto& [excess, sites] : excesses_) {
      const std::optional<ModelFault> fault = FaultOf(excess, target);
      for (const auto& [site, nodes] : sites) {
        if (fault && !IsCompiledBy(target, site)) faults.Add(*fault, site, nodes);
      }
    }
  }

 private:
  void Examine(const PassContext& context, int body, int position) {
    const Node& node = context.graph().bodies[body].nodes[position];
    const std::vector<KernelLimit>& limits = LimitsOf(node.op());
    if (limits.empty()) return;
    const Site site = context.index.SiteOf(body, position);
    if (!site.Runs()) return;
    const ShapedNode shaped = context.shapes.Of(body, position);
    for (std::size_t limit = 0; limit < limits.size(); ++limit) {
      const Support is_exceeded = limits[limit].is_exceeded_by(shaped);
      if (is_exceeded == Support::kNo) continue;
      const Excess excess{node.op(), limit, is_exceeded == Support::kYes};
      excesses_[excess][site].Add(context.index.TallyOf(body, position));
    }
  }

  static std::optional<ModelFault> FaultOf(const Excess& excess, const Target& target) {
    const KernelLimit& limit = LimitsOf(excess.op)[excess.limit];
    const Release& release = *target.release;
    const Support has_limit = limit.releases.Contains(release.number);
    // A missing op or kernel is a fault of its own.
    if (has_limit == Support::kNo || release.FindOp(excess.op) == nullptr ||
        release.HasKernel(Device::kCpu, excess.op) == Support::kNo) {
      return std::nullopt;
    }
    ModelFault fault{
        .rule = &kCpuKernelLimit,
        .op = std::string(excess.op),
        .problem = fmt::format("the CPU kernel {} {}",
                               limit.is_ignored ? "silently ignores" : "refuses", limit.feature),
        .stage = Stage::kRun,
        .loaders = limit.loaders,
        .cause = fmt::format("{} with {}", excess.op, limit.feature),
        .workaround = std::string(limit.workaround),
        .depends_on_ops = false};
    if (has_limit == Support::kUnknown) {
      fault.rule = &kKernelUnchecked;
      fault.problem = fmt::format("the CPU kernel may {} {}",
                                  limit.is_ignored ? "ignore" : "refuse", limit.feature);
      fault.stage = Stage::kUnchecked;
      return fault;
    }
    if (!excess.is_certain) {
      fault.problem += ", which it may be given,";
      fault.stage = Stage::kRisk;
      return fault;
    }
    Support gpu_helps = release.HasKernel(Device::kGpu, excess.op);
    if (gpu_helps == Support::kYes && !limit.is_cpu_only) gpu_helps = Support::kUnknown;
    return OnDeviceOf(target, std::move(fault), gpu_helps);
  }

  std::map<Excess, NodesBySite> excesses_;
};

}  // namespace

std::unique_ptr<Pass> MakeLimitPass(const PassContext& context) {
  return std::make_unique<LimitPass>(context);
}

}  // namespace opcompat
