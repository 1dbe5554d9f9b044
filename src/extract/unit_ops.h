#pragma once

#include <vector>

#include "extract/unit_scan.h"

namespace opcompat {

// All that one unit says about ops.
struct UnitOps {
  std::vector<OpEntry> ops{};
  std::vector<TypeClassUse> class_uses{};
  std::vector<HiddenOp> hidden{};
  UnitNotes notes{};
};

// Reads the unit's ops. If an #if on an undefined macro affects them, the unit is read again with
// that #if going the other way, to find the hidden ops.
UnitOps ReadUnitOps(const UnitScan& scan, const SourceFile& unit, const BuildDtypes& dtypes);

}  // namespace opcompat
