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

// The command line as the parser has it.
std::vector<CommandUsage> UsageTable();

}  // namespace opcompat
