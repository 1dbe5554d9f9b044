#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/limits.h"
#include "coverage/name_table.h"
#include "policy/waiver.h"
#include "registry/finding.h"
#include "verify/stated_inputs.h"

namespace opcompat {

inline constexpr char kConfigFileName[] = "opcompat.toml";
inline constexpr std::size_t kMaxConfigBytes = kMebibyte;

// The settings in opcompat.toml. Omitted settings are empty, and paths are resolved so that they
// can be opened from the working folder. To add a key, add a member here, a line in ParseConfig and
// a row in docs/config.md.
struct Config {
  // How messages name the file; "" if there is none.
  std::string label{};
  std::vector<std::string> ops{};
  std::string history{};
  std::vector<std::string> models{};
  // Severity overrides. A value of nullopt turns the rule off.
  std::map<const Rule*, std::optional<Severity>> severities{};
  std::vector<Waiver> waivers{};
  // The [cpp] table. These correspond to -I, -D, --exclude, --exclude-op and --tf.
  std::vector<std::string> include_folders{}, defines{}, excludes{}, excluded_ops{};
  std::string release{};
  // The [coverage] table. `kernels` and `list` correspond to --kernels and --list, and `names` adds
  // entries to the bundled name table.
  std::vector<std::string> kernels{};
  std::string list{};
  NameTable names{};
  // Maps a custom op to the op whose reference kernel it must agree with.
  std::map<std::string, std::string> behaves_as{};
  // The [inputs] table, by op.
  std::map<std::string, StatedInputs> stated_inputs{};
};

// Parses a config file, which may come from an earlier revision. Relative paths in it are resolved
// against `folder`.
Config ParseConfig(std::string_view bytes, const std::string& label, const std::string& folder);

}  // namespace opcompat
