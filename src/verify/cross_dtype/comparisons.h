#pragma once

#include <cstdint>
#include <string>

#include "verify/cross_dtype/dtype_probe.h"

namespace opcompat::cross_dtype {

// One type attr of an op.
struct DtypeProbe {
  std::string attr{};
  ResultsByDtype dtypes{};
  std::uint32_t seed = 0;
  Backend* backend = nullptr;
  // May be null.
  Backend* baseline = nullptr;
};

// Whether the op is elementwise: in at least half of its dtypes, a long vector gives what its
// elements give one at a time. If so, the other dtypes are at fault.
bool CompareWithElementsAlone(DtypeProbe& probe);

// Holds each inexact dtype against the widest of its kind.
void CompareWithWidest(DtypeProbe& probe, bool is_elementwise);

}  // namespace opcompat::cross_dtype
