#pragma once

#include <memory>
#include <optional>
#include <string>

#include "command.h"
#include "config_argument.h"
#include "gate/gate_result.h"
#include "source/file_tree.h"

namespace opcompat {

// `[DIR] [--ops S] [--history S]`: which files a command works on. A flag wins over the
// config, and the config over what is found in DIR.
class ProjectArguments {
 public:
  void Declare(Arguments& arguments);
  // Instead, for a command that has no DIR and declares the other two itself.
  void DeclareConfigOnly(Arguments& arguments);

  // Throws if it is no folder.
  const std::string& Folder() const;

  bool AreOpsGiven() const { return !ops_.empty(); }
  // The spelling of the project's ops.
  std::optional<std::string> FindOps() const;
  // The same, but throws where there are none.
  std::string Ops() const;

  // The spelling of its history. One that was given is returned even if nothing is there.
  std::optional<std::string> FindHistoryOf(const std::string& ops) const;

  // The paths that `config` has, but for those that a flag overrides.
  ProjectPaths PathsIn(const Config& config) const;

  // The `update` command for these files, as the user would type it.
  std::string UpdateCommandLine() const;

  // The config of DIR.
  ConfigArgument& config() const { return *config_; }

 private:
  std::string folder_ = ".";
  std::string ops_, history_;
  std::shared_ptr<ConfigArgument> config_;
};

}  // namespace opcompat
