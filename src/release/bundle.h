#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/release.pb.h"

namespace opcompat {

// `records` must be sorted oldest first.
pb::ReleaseBundle PackReleases(const std::vector<pb::ReleaseRecord>& records);

// Packed releases. An op or a list of kernels is parsed when it is first asked for, and is then
// shared by all the releases that have it. The methods are thread-safe.
class Bundle {
 public:
  // Throws if the bundle is inconsistent.
  explicit Bundle(pb::ReleaseBundle packed);
  // Reads data/releases.pb.
  static std::shared_ptr<const Bundle> Installed();

  int release_count() const { return packed_.release_size(); }
  const pb::ReleaseFacts& FactsOf(int release) const { return packed_.release(release).facts(); }

  // Names are numbered from 0, in sorted order.
  int name_count() const { return packed_.name_size(); }
  std::optional<int> FindName(std::string_view name) const;

  // Returns null if the release lacks the op.
  std::shared_ptr<const pb::OpDef> OpOf(int release, int name) const;
  const pb::KernelList& KernelsOf(int release, int name) const;

 private:
  pb::ReleaseBundle packed_;
  mutable std::mutex mutex_;
  mutable std::vector<std::shared_ptr<const pb::OpDef>> ops_;
  mutable std::vector<std::shared_ptr<const pb::KernelList>> kernels_;
};

}  // namespace opcompat
