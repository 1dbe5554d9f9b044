#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "proto/kernel_def.pb.h"
#include "registry/registry.h"
#include "registry/release.h"

namespace opcompat {

namespace pb {
class ReleaseBundle;
}

// The TensorFlow releases that are bundled with opcompat. For one thread at a time.
class BundledReleases {
 public:
  explicit BundledReleases(const std::string& path);

  // Oldest first.
  const std::vector<Release>& all() const { return releases_; }

  // Accepts "2.15" or "2.15.0", with or without "tf:". If no release matches, throws an error that
  // lists the bundled ones.
  const Release& Find(std::string_view version) const;

  // An op that is the same in two releases has the same `def` pointer in both.
  Registry OpsOf(const Release& release);

  // Throws for a release with no kernel list.
  pb::KernelList KernelsOf(const Release& release) const;
  // Returns only the kernels of `ops`. A kernel that several releases share is parsed once.
  pb::KernelList KernelsOf(const Release& release, const std::set<std::string>& ops);

 private:
  int IndexOf(const Release& release) const;

  std::shared_ptr<pb::ReleaseBundle> bundle_;
  std::vector<Release> releases_;
  std::vector<std::shared_ptr<const pb::OpDef>> parsed_ops_;
  std::vector<std::shared_ptr<const pb::KernelDef>> parsed_kernels_;
};

bool IsReleaseSpelling(std::string_view spelling);

}  // namespace opcompat
