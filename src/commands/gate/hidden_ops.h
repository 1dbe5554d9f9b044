#pragma once

#include <optional>
#include <string>

#include "registry/finding.h"
#include "registry/registry.h"

namespace opcompat {

// Returns a sentence on the ops that undefined macros hide, rename or change, and on the -D flags
// to try. Returns nullopt if there are none.
std::optional<std::string> NoteOnHiddenOps(const Registry& registry);

// Returns the findings about how `registry` was read, with one warning in place of all those about
// the macros that hide its ops. Its advice is for `init`, which has written `config_path`, and none
// is more than a warning.
Findings WithHiddenOpsSummarized(Findings reading, const Registry& registry,
                                 const std::string& config_path);

}  // namespace opcompat
