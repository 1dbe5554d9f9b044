#pragma once

#include <string>
#include <vector>

namespace opcompat {

struct OptionUsage {
  // "-o" and "--output"; for a positional argument, its one name.
  std::vector<std::string> names{};
  bool is_positional = false;
  // Empty for a flag.
  std::string placeholder{};
  std::string help{};
};

struct CommandUsage {
  std::string name{}, summary{}, examples{};
  std::vector<OptionUsage> options{};
};

// Returns every command and its options, as they are declared to the parser.
std::vector<CommandUsage> UsageTable();

}  // namespace opcompat
