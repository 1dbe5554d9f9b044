#include "registry/kernel_index.h"

#include <algorithm>
#include <utility>

namespace opcompat {

std::vector<KernelEntry> KernelEntriesOf(pb::KernelList list, const std::string& path) {
  std::vector<KernelEntry> entries;
  entries.reserve(list.kernel_size());
  for (pb::KernelDef& kernel : *list.mutable_kernel()) {
    entries.push_back({std::move(kernel), {path}});
  }
  return entries;
}

bool IsKernelForDevice(const pb::KernelDef& kernel, std::string_view device) {
  if (!kernel.label().empty()) return false;
  const bool is_compiler = device.starts_with("XLA_") && device.ends_with("_JIT");
  return kernel.device_type() == device || (kernel.device_type() == kDefaultDevice && !is_compiler);
}

bool KernelTakes(const pb::KernelDef& kernel, std::string_view attr, pb::DataType dtype) {
  return std::ranges::all_of(kernel.constraint(), [&](const auto& constraint) {
    const auto& allowed = constraint.allowed_values().list().type();
    return constraint.name() != attr || std::ranges::find(allowed, dtype) != allowed.end();
  });
}

KernelIndex::KernelIndex(std::vector<KernelEntry> kernels) {
  for (KernelEntry& kernel : kernels) ops_[kernel.def.op()].push_back(std::move(kernel));
}

std::span<const KernelEntry> KernelIndex::Find(std::string_view op) const {
  const auto found = ops_.find(op);
  if (found == ops_.end()) return {};
  return found->second;
}

bool KernelIndex::HasKernel(std::string_view op, std::string_view device) const {
  return std::ranges::any_of(
      Find(op), [&](const KernelEntry& kernel) { return IsKernelForDevice(kernel.def, device); });
}

bool KernelIndex::HasKernel(std::string_view op, std::string_view device, std::string_view attr,
                            pb::DataType dtype) const {
  return std::ranges::any_of(Find(op), [&](const KernelEntry& kernel) {
    return IsKernelForDevice(kernel.def, device) && KernelTakes(kernel.def, attr, dtype);
  });
}

}  // namespace opcompat
