#pragma once

#include <map>
#include <string>

#include "policy/config_table.h"
#include "verify/stated_inputs.h"

namespace opcompat {

// Reads the [inputs] table, which has a table for each op. Whether an op has the inputs and attrs
// that it names is checked later, when its library is loaded.
std::map<std::string, StatedInputs> ReadStatedInputs(const ConfigTable& table);

}  // namespace opcompat
