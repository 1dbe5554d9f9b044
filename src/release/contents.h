#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "proto/kernel_def.pb.h"
#include "registry/registry.h"

namespace opcompat {

class Bundle;

// The ops and kernels that one release lists. Only what is asked for is parsed, and an op that is
// the same in two bundled releases has the same `def` pointer in both. The methods are thread-safe.
class ReleaseContents {
 public:
  ReleaseContents(std::shared_ptr<const Bundle> bundle, int release, std::string label);

  // Returns null if the release lacks the op. For a dated release, see OpEntry::unknown.
  const OpEntry* FindOp(std::string_view name) const;
  // The first call parses every op, so prefer FindOp.
  const Registry& AllOps() const;

  // The kernels for all devices. There are none if the release does not list its kernels.
  const pb::KernelList& KernelsOf(std::string_view op) const;
  pb::KernelList AllKernels() const;

 private:
  std::optional<OpEntry> MakeEntry(int name) const;

  std::shared_ptr<const Bundle> bundle_;
  int release_;
  std::string label_;
  mutable std::mutex mutex_;
  mutable std::map<int, std::optional<OpEntry>> entries_;
  mutable std::optional<Registry> all_ops_;
};

}  // namespace opcompat
