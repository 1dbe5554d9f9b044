#include "policy/starting_config.h"

#include <fmt/format.h>

#include <algorithm>
#include <iomanip>
#include <sstream>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace opcompat {
namespace {

constexpr std::string_view kStartingConfig =
    R"toml(# Settings for opcompat. Paths start from this file's folder.

# Today's ops: an OpList, a C++ file, a folder of C++, or a list of these.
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

std::string TomlString(const std::string& text) {
  std::ostringstream quoted;
  quoted << std::quoted(text);
  return quoted.str();
}

std::string ListSetting(std::string_view key, std::vector<std::string> values) {
  for (std::string& value : values) value = TomlString(value);
  return values.empty() ? "" : fmt::format("{} = [{}]\n", key, Join(values, ", "));
}

std::string PathSetting(std::string_view key, const std::string& path) {
  if (path.empty()) return fmt::format("# {0} = \"...\"  # Until this is set, give --{0}.", key);
  return fmt::format("{} = {}", key, TomlString(path));
}

}  // namespace

std::string StartingConfig(const std::vector<std::string>& ops, const std::string& history) {
  const bool names_all = !ops.empty() && std::ranges::count(ops, "") == 0;
  const std::string ops_setting = names_all && ops.size() > 1
                                      ? std::string(Trim(ListSetting("ops", ops)))
                                      : PathSetting("ops", names_all ? ops.front() : "");
  return fmt::format(kStartingConfig, ops_setting, PathSetting("history", history));
}

std::string CppTable(const Config& config) {
  std::string settings =
      ListSetting("include", config.include_folders) + ListSetting("define", config.defines) +
      ListSetting("exclude", config.excludes) + ListSetting("exclude_ops", config.excluded_ops);
  if (!config.release.empty()) settings += "tf = " + TomlString(config.release) + "\n";
  if (settings.empty())
    settings = "# include = [\"third_party/include\"]\n# define = [\"HAVE_GPU=1\"]\n";
  return "\n# How C++ is read.\n[cpp]\n" + settings;
}

}  // namespace opcompat
