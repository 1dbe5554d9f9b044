#pragma once

#include "report/report.h"
#include "source/sources.h"

namespace opcompat {

// If C++ was read with the type classes of a guessed release, marks each finding that another
// release would change, and adds a note on how to name the right one.
void NoteGuessedRelease(const Sources& sources, Report& report);

}  // namespace opcompat
