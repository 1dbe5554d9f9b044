#include "model/passes/kernel_faults.h"

#include <fmt/format.h>

#include <optional>

#include "base/text.h"
#include "model/model_rules.h"
#include "registry/dtype.h"
#include "registry/kernel_rules.h"

namespace opcompat {
namespace {

// The message names the first dtype that no kernel takes. If each has a kernel, it names the whole
// combination.
ModelFault MissingKernel(const std::string& op, const DtypeChoice& dtypes, Device device,
                         const Release& release) {
  ModelFault fault{.rule = &kKernelMissing,
                   .op = op,
                   .problem = device == Device::kCpu ? "has no CPU kernel" : "has no GPU kernel",
                   .stage = Stage::kPlacement,
                   .workaround = "run it on a device that has a kernel"};
  if (release.HasKernel(device, op) == Support::kNo) return fault;
  std::vector<std::string> unsupported;
  for (const auto& choice : dtypes) {
    const bool is_taken = release.HasKernel(device, op, {&choice, 1}) != Support::kNo;
    if (!is_taken) unsupported.clear();
    if (unsupported.empty()) fault.subject = choice.first;
    unsupported.push_back(fmt::format("{} = {}", choice.first, DtypeShortName(choice.second)));
    if (!is_taken) break;
  }
  fault.problem += " for " + JoinWithAnd(unsupported);
  fault.workaround = "cast to a dtype that has a kernel";
  return fault;
}

// Python turns soft placement on, and so overrides the pin.
ModelFault PinnedAwayFromKernel(ModelFault fault) {
  fault.problem += ", but is pinned to that device,";
  fault.loaders = {Loader::kSession, Loader::kServing};
  fault.workaround = "clear the node's device, or set allow_soft_placement";
  return fault;
}

std::optional<ModelFault> FindKernelFault(const std::string& op, const KernelRequest& request,
                                          const Target& target) {
  if (request.is_labelled) {
    return ModelFault{.rule = &kKernelUnchecked,
                      .op = op,
                      .problem = "asks for a kernel by its label, which may be missing",
                      .stage = Stage::kUnchecked};
  }
  const Release& release = *target.release;
  const auto has_kernel = [&](Device device) {
    return release.HasKernel(device, op, request.dtypes);
  };
  const auto missing = [&](Device device) {
    return MissingKernel(op, request.dtypes, device, release);
  };
  const bool has_gpu = target.device == Device::kGpu;
  const Support on_cpu = has_kernel(Device::kCpu);
  if (on_cpu == Support::kNo) {
    const Support on_gpu = has_kernel(Device::kGpu);
    if (has_gpu && request.pin == Pin::kCpu && on_gpu != Support::kNo) {
      return PinnedAwayFromKernel(missing(Device::kCpu));
    }
    ModelFault fault = missing(Device::kCpu);
    if (on_gpu == Support::kNo && target.device != Device::kCpu) {
      fault.problem += ", and none for the GPU,";
    }
    return OnDeviceOf(target, std::move(fault), on_gpu);
  }
  if (has_gpu && request.pin == Pin::kGpu && has_kernel(Device::kGpu) == Support::kNo) {
    return PinnedAwayFromKernel(missing(Device::kGpu));
  }
  // The report has a note for a release that lists no kernels at all.
  if (on_cpu == Support::kYes || !target.ListsCpuKernels()) return std::nullopt;
  return ModelFault{.rule = &kKernelUnchecked,
                    .op = op,
                    .problem = "may have no CPU kernel",
                    .stage = Stage::kUnchecked};
}

}  // namespace

void AddKernelFaults(const std::string& op, const KernelRequest& request, const NodesBySite& sites,
                     const Target& target, FaultSink& faults) {
  // A plain list may be a fork's, with dtypes of its own.
  if (!target.is_release) return;
  bool has_dtypes = true;
  for (const auto& [attr, dtype] : request.dtypes) {
    if (target.release->behaviour.dtypes.Contains(dtype) != Support::kNo) continue;
    faults.Add(DtypeFault(op, attr, dtype), sites);
    has_dtypes = false;
  }
  const OpEntry* entry = target.release->FindOp(op);
  if (!has_dtypes || NeedsNoKernel(op) || entry == nullptr) return;
  const std::optional<ModelFault> fault = FindKernelFault(op, request, target);
  if (!fault) return;
  for (const auto& [site, nodes] : sites) {
    const bool is_placed = site.depth == Depth::kGraph || site.purpose >= Purpose::kRestore;
    if (!is_placed || IsCompiledBy(target, site)) continue;
    faults.Add(IsDroppedBySessions(*entry->def, site) ? OnlyInPython(*fault) : *fault, site, nodes);
  }
}

}  // namespace opcompat
