#pragma once

#include "verify/cross_dtype/dtype_probe.h"

namespace opcompat::cross_dtype {

// Compares each dtype with the widest of its kind, and decides which is at fault where they differ.
// Integers are compared with the floats, if the op has any. A dtype is blamed only if two others
// agree against it. Otherwise all that disagree fail.
void CompareAndBlame(DtypeProbe& probe);

}  // namespace opcompat::cross_dtype
