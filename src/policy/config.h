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

namespace opcompat {

inline constexpr char kConfigFileName[] = "opcompat.toml";
inline constexpr std::size_t kMaxConfigBytes = kMebibyte;

// What opcompat.toml says; whatever it leaves out is empty. Paths are spelt from the working
// folder. A new key is a member here, a line in ParseConfig and a row in docs/config.md.
struct Config {
  // How messages name the file; "" if there is none.
  std::string label{};
  std::string ops{}, history{};
  std::vector<std::string> models{};
  // A rule with no value is off.
  std::map<const Rule*, std::optional<Severity>> severities{};
  std::vector<Waiver> waivers{};
  // [cpp]: as for -I, -D, --exclude and --tf.
  std::vector<std::string> include_folders{}, defines{}, excludes{};
  std::string release{};
  // [coverage]: as for --kernels and --list, and more names for lists.
  std::vector<std::string> kernels{};
  std::string list{};
  NameTable names{};
  // For a custom op, the reference op whose results it must give.
  std::map<std::string, std::string> behaves_as{};
};

// From the bytes of a config that is, or at some revision was, in `folder`.
Config ParseConfig(std::string_view bytes, const std::string& label, const std::string& folder);

}  // namespace opcompat
