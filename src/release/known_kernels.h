#pragma once

#include <set>
#include <string>

#include "release/release.h"

namespace opcompat {

// A release's kernels for one device, as a list.
struct KnownKernels {
  pb::KernelList list{};
  // The ops that are left out, because the lists that the release borrows disagree about them, or
  // are for other dtypes than the release declares.
  std::set<std::string> unknown_ops{};
};

// Throws if no kernel of the release is known.
KnownKernels ListKnownKernels(const Release& release, Device device);

}  // namespace opcompat
