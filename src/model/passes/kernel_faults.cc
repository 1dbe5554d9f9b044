#include "model/passes/kernel_faults.h"

#include <fmt/format.h>

#include <optional>

#include "base/text.h"
#include "registry/dtype.h"
#include "registry/kernel_rules.h"

namespace opcompat {
namespace {

// This op needs no kernel, since the runtime replaces it with other ops first.
constexpr std::string_view kRewrittenOp = "AccumulateNV2";

std::optional<ModelFault> FindMissingKernel(const std::string& op, const DtypeChoice& dtypes,
                                            const Release& release) {
  if (op == kRewrittenOp || release.HasKernel(Device::kCpu, op, dtypes) != Support::kNo)
    return std::nullopt;
  ModelFault fault{.rule = &kKernelMissing,
                   .op = op,
                   .problem = "has no CPU kernel",
                   .stage = Stage::kRisk,
                   .workaround = "run it on a device that has a kernel"};
  if (release.HasKernel(Device::kCpu, op) == Support::kNo) return fault;
  // The message names the first dtype that no kernel takes. If each has a kernel, it names the
  // whole combination.
  std::vector<std::string> unsupported;
  for (const auto& choice : dtypes) {
    const auto& [attr, dtype] = choice;
    const bool is_taken = release.HasKernel(Device::kCpu, op, {&choice, 1}) != Support::kNo;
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
  // A plain list may be a fork's, with dtypes of its own.
  if (!target.is_release) return {};
  std::vector<ModelFault> faults;
  for (const auto& [attr, dtype] : dtypes) {
    if (target.release->behaviour.dtypes.Contains(dtype) == Support::kNo)
      faults.push_back(DtypeFault(op, attr, dtype));
  }
  if (faults.empty() && target.release->FindOp(op) != nullptr) {
    if (auto fault = FindMissingKernel(op, dtypes, *target.release)) faults.push_back(*fault);
  }
  return faults;
}

}  // namespace opcompat
