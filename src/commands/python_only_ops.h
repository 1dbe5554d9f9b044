#pragma once

#include <string>

#include "report/report.h"
#include "source/sources.h"

namespace opcompat {

// If the new side of a comparison, `after`, is a build without the Python package, an op that
// only that package loads has not been removed. This replaces each such finding with a note.
void ExcusePythonOnlyOps(const SourceList& after, Sources& sources, Report& report);

}  // namespace opcompat
