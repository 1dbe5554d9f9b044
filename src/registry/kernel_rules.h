#pragma once

#include "registry/finding.h"

namespace opcompat {

// Both `coverage` and `verify` report it.
inline constexpr Rule kKernelMissing{
    .id = "kernel-missing",
    .severity = Severity::kWarning,
    .why =
        "The op declares a dtype that no kernel takes. A graph with that dtype builds, and then "
        "fails with \"No OpKernel was registered\" when it runs.",
    .example = "Atan2 allows T = bfloat16, and its CPU kernels take only float and double.",
    .fix =
        "Register a kernel for the dtype. Removing the dtype from the op would break graphs "
        "that were saved with it.",
};

}  // namespace opcompat
