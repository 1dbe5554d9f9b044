#pragma once

#include "extract/unit_scan.h"

// Reports the registrations of a unit that depend on something that is missing.
namespace opcompat {

// Adds each #if of `expansion` that affects a registration. `reach` is the unit with its headers.
void NoteOpenConditions(const Expansion& expansion, const SourceFiles& reach,
                        const RegisteringNames& names, const SourceSet& sources, UnitNotes& notes);

// Reports a missing #include unless it is a header. A missing header surfaces later as a name that
// cannot be resolved, but a missing X-macro list or code fragment would go unnoticed.
void NoteMissingInclude(const Token& mark, const SourceSet& sources, UnitNotes& notes);

}  // namespace opcompat
