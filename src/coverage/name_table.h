#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

// The TensorFlow ops that each of a converter's names stands for; none for an op of its own.
using NameTable = std::map<std::string, std::vector<std::string>, std::less<>>;

// TFLite's names, from data/.
NameTable BundledNameTable();

// What the table says, or else the op of that very name.
std::vector<std::string> OpsNamedBy(const std::string& name, const NameTable& table);

}  // namespace opcompat
