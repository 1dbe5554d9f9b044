#pragma once

#include <optional>
#include <string>
#include <string_view>

// Returns a placeholder number, or "stand-in", for an enum value that our schema lacks, such as a
// fork's dtype. Only the name of such a value is known. The number is stable within this process
// and must never be written to a file.
namespace opcompat {

int StandInFor(std::string_view name);

// The name that `number` stands in for, if it is a stand-in.
std::optional<std::string> NameOfStandIn(int number);

}  // namespace opcompat
