#pragma once

#include <optional>
#include <string>
#include <string_view>

// Enum values that our schema lacks, such as a fork's dtypes, are known to us by name alone. Each
// gets a number that stands in for it throughout this process, and must never be written out.
namespace opcompat {

int StandInFor(std::string_view name);

// The name that `number` stands in for, if it is a stand-in.
std::optional<std::string> NameOfStandIn(int number);

}  // namespace opcompat
