#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/location.h"
#include "proto/kernel_def.pb.h"

namespace opcompat {

// TensorFlow falls back to this device's kernels on every other device but XLA's compilers.
inline constexpr std::string_view kDefaultDevice = "DEFAULT";

// A kernel registration and where it was read.
struct KernelEntry {
  pb::KernelDef def{};
  Location location{};
};

// One entry, with no line, for each kernel of `list`.
std::vector<KernelEntry> KernelEntriesOf(pb::KernelList list, const std::string& path);

// Whether an ordinary node placed on `device` can get this kernel. One with a label must be asked
// for by name, so it cannot.
bool KernelServes(const pb::KernelDef& kernel, std::string_view device);

// Whether each constraint that the kernel has on `attr` lists `dtype`; with none, it takes any.
bool KernelTakes(const pb::KernelDef& kernel, std::string_view attr, pb::DataType dtype);

// The kernels that one build registers, by op.
class KernelIndex {
 public:
  using KernelsByOp = std::map<std::string, std::vector<KernelEntry>, std::less<>>;

  KernelIndex() = default;
  explicit KernelIndex(std::vector<KernelEntry> kernels);

  const KernelsByOp& ops() const { return ops_; }
  // On every device, in the order given; empty for an op with none.
  std::span<const KernelEntry> Find(std::string_view op) const;

  // Whether any kernel of `op` serves `device` ("CPU", "GPU").
  bool HasKernel(std::string_view op, std::string_view device) const;
  // Whether one of those takes `dtype` for `attr`, whatever it needs of the other attrs.
  bool HasKernel(std::string_view op, std::string_view device, std::string_view attr,
                 pb::DataType dtype) const;

 private:
  KernelsByOp ops_;
};

}  // namespace opcompat
