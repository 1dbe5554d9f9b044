#pragma once

#include <cstdint>
#include <string>

#include "verify/weak/inquiry.h"

namespace opcompat::weak {

// One type attr of an op.
struct Inquiry {
  std::string attr{};
  EvidenceByDtype dtypes{};
  std::uint32_t seed = 0;
  Backend* backend = nullptr;
  // May be null.
  Backend* baseline = nullptr;
};

// Whether the op is elementwise: in at least half of its dtypes, a long vector gives what its
// elements give one at a time. If so, the other dtypes are at fault.
bool CompareWithElementsAlone(Inquiry& inquiry);

// Holds each inexact dtype against the widest of its kind.
void CompareWithWidest(Inquiry& inquiry, bool is_elementwise);

}  // namespace opcompat::weak
