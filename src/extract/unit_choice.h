#pragma once

#include "extract/tensorflow/tensorflow_macros.h"
#include "extract/text/source_set.h"

namespace opcompat {

// Returns the given files that may contain a registration of this kind. A header counts as part of
// the file that includes it. Calls KeepCodeOf for each file that may have one.
SourceFiles ChooseUnits(SourceSet& sources, Registration kind);

// A comment or a raw string that runs to the end of a file may have swallowed registrations.
bool MayHideRegistrations(const SourceFile& file);

}  // namespace opcompat
