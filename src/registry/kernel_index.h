#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/location.h"
#include "proto/kernel_def.pb.h"

namespace opcompat {

// TensorFlow falls back to this device's kernels on every device except the XLA JIT devices.
inline constexpr std::string_view kDefaultDevice = "DEFAULT";

// A kernel registration and where it was read.
struct KernelEntry {
  pb::KernelDef def{};
  Location location{};
};

// Returns one entry for each kernel of `list`. The entries have no line numbers.
std::vector<KernelEntry> KernelEntriesOf(pb::KernelList list, const std::string& path);

// Returns true if TensorFlow can select this kernel for an ordinary node placed on `device`. That
// excludes labelled kernels, which a node must request explicitly.
bool IsKernelForDevice(const pb::KernelDef& kernel, std::string_view device);

// Returns true if every constraint that the kernel has on `attr` allows `dtype`. A kernel with no
// such constraint accepts any dtype.
bool KernelTakes(const pb::KernelDef& kernel, std::string_view attr, pb::DataType dtype);

// The kernels that one build registers, by op.
class KernelIndex {
 public:
  using KernelsByOp = std::map<std::string, std::vector<KernelEntry>, std::less<>>;

  KernelIndex() = default;
  explicit KernelIndex(std::vector<KernelEntry> kernels);

  const KernelsByOp& ops() const { return ops_; }
  // Returns the op's kernels for all devices in their original order, or an empty span if it has
  // none.
  std::span<const KernelEntry> Find(std::string_view op) const;

  // Returns true if `op` has a kernel that can be selected on `device` ("CPU", "GPU").
  bool HasKernel(std::string_view op, std::string_view device) const;
  // Returns true if such a kernel also accepts `dtype` for `attr`. Constraints on other attrs are
  // ignored.
  bool HasKernel(std::string_view op, std::string_view device, std::string_view attr,
                 pb::DataType dtype) const;

 private:
  KernelsByOp ops_;
};

}  // namespace opcompat
