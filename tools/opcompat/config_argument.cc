#include "config_argument.h"

#include <filesystem>

#include "base/error.h"
#include "policy/path_guard.h"

namespace opcompat {

void ConfigArgument::Declare(Arguments& arguments) {
  arguments.Option("--config", "FILE", given_path_, "The config (default: opcompat.toml, if any)");
  arguments.BeforeRun([this] { Get(); });
}

std::string ConfigArgument::Path() const {
  if (!given_path_.empty()) return given_path_;
  return JoinPath(folder_ == nullptr ? "." : *folder_, kConfigFileName);
}

const Config& ConfigArgument::Get() {
  if (config_) return *config_;
  const std::string path = Path();
  if (given_path_.empty() || may_be_absent_) {
    if (!std::filesystem::exists(std::filesystem::symlink_status(path))) return config_.emplace();
    const std::string_view hazard = HazardOfPath(path);
    if (!hazard.empty()) throw Error("{} is {}, not a config", path, hazard);
  }
  return config_.emplace(ReadConfig(path));
}

std::string ConfigArgument::FindAbove() {
  if (!Get().label.empty()) return "";
  std::string nearest;
  for (std::string folder = NormalPath(ParentOf(Path())); folder != "/";
       folder = ParentOf(folder)) {
    const std::string config = JoinPath(folder, kConfigFileName);
    if (nearest.empty() && Disk().Has(config)) nearest = config;
    if (!Disk().Has(JoinPath(folder, ".git"))) continue;
    return nearest.empty()
               ? ""
               : std::filesystem::path(nearest).lexically_relative(NormalPath(".")).string();
  }
  return "";
}

Config ConfigArgument::In(const FileTree& tree) {
  const std::string path = Path();
  try {
    if (tree.KindOf(path) != FileTree::Kind::kFile) return {};
    return ParseConfig(tree.Read({path}).front(), tree.Label(path), ParentOf(path));
  } catch (const Error&) {
    // The change that mends a broken config must be able to pass.
    return {};
  }
}

}  // namespace opcompat
