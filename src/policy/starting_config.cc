#include "policy/starting_config.h"

#include <fmt/core.h>

#include <iomanip>
#include <sstream>
#include <string_view>

namespace opcompat {
namespace {

constexpr std::string_view kStartingConfig =
    R"toml(# Settings for opcompat. Paths start from this file's folder.

# Today's ops: an OpList, a C++ file or a folder of C++.
{}
# Every signature that they have had. `opcompat update` appends to it.
{}

# Make a rule an "error", a "warning" or an "info", or turn it "off".
# `opcompat explain` lists the rules.
[severity]
# input-reordered = "error"
# deprecation-added = "info"

# Accept a finding on purpose. `rule`, `op` and `subject` take names, globs or lists of them.
# [[waiver]]
# rule = "attr-removed"
# op = "Experimental*"
# subject = "use_cache"
# reason = "These ops were never in a release."
# expires = 2030-06-30
)toml";

std::string PathSetting(std::string_view key, const std::string& path) {
  if (path.empty()) return fmt::format("# {0} = \"...\"  # Until this is set, give --{0}.", key);
  std::ostringstream line;
  line << key << " = " << std::quoted(path);
  return line.str();
}

}  // namespace

std::string StartingConfig(const std::string& ops, const std::string& history) {
  return fmt::format(kStartingConfig, PathSetting("ops", ops), PathSetting("history", history));
}

}  // namespace opcompat
