#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

// Maps each of a converter's op names to the corresponding TensorFlow ops. The list is empty for an
// op that only the converter has.
using NameTable = std::map<std::string, std::vector<std::string>, std::less<>>;

// TFLite's names, from data/.
NameTable BundledNameTable();

// Returns the ops that `table` maps `name` to, or `name` itself if it is not in the table.
std::vector<std::string> OpsNamedBy(const std::string& name, const NameTable& table);

}  // namespace opcompat
