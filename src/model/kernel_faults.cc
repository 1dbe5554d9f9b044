#include "model/kernel_faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "registry/dtype.h"
#include "registry/kernel_rules.h"

namespace opcompat {
namespace {

constexpr std::string_view kCpu = "CPU";

// This op needs no kernel, since the runtime replaces it with other ops first.
constexpr std::string_view kRewrittenOp = "AccumulateNV2";

std::optional<ModelFault> FindMissingKernel(const std::string& op, const DtypeChoice& dtypes,
                                            const KernelIndex& kernels) {
  const auto takes_all = [&](const KernelEntry& kernel) {
    return IsKernelForDevice(kernel.def, kCpu) &&
           std::ranges::all_of(dtypes, [&](const auto& choice) {
             return KernelTakes(kernel.def, choice.first, choice.second);
           });
  };
  if (op == kRewrittenOp || std::ranges::any_of(kernels.Find(op), takes_all)) return std::nullopt;
  ModelFault fault{.rule = &kKernelMissing,
                   .op = op,
                   .problem = "has no CPU kernel",
                   .workaround = "run it on a device that has a kernel"};
  if (!kernels.HasKernel(op, kCpu)) return fault;
  // The message names the first dtype that no kernel takes. If each has a kernel, it names the
  // whole combination.
  std::vector<std::string> unsupported;
  for (const auto& [attr, dtype] : dtypes) {
    const bool is_taken = kernels.HasKernel(op, kCpu, attr, dtype);
    if (!is_taken) unsupported.clear();
    if (unsupported.empty()) fault.subject = attr;
    unsupported.push_back(fmt::format("{} = {}", attr, DtypeShortName(dtype)));
    if (!is_taken) break;
  }
  fault.problem += " for " + JoinWithAnd(unsupported);
  if (!fault.subject.empty()) fault.workaround = "cast to a dtype that has a kernel";
  return fault;
}

}  // namespace

std::vector<ModelFault> FindRuntimeDtypeFaults(const std::string& op, const DtypeChoice& dtypes,
                                               const Target& target) {
  std::vector<ModelFault> faults;
  for (const auto& [attr, dtype] : dtypes) {
    const bool exists = target.rules.dtypes.empty() || target.rules.dtypes.contains(dtype);
    if (!exists) faults.push_back(DtypeFault(op, attr, dtype));
  }
  if (faults.empty() && target.kernels && target.registries.front()->Find(op) != nullptr) {
    if (auto fault = FindMissingKernel(op, dtypes, *target.kernels)) faults.push_back(*fault);
  }
  return faults;
}

}  // namespace opcompat
