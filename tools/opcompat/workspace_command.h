#pragma once

#include <optional>

#include "command.h"
#include "commands/workspace.h"

namespace opcompat {

// A command that reads a config and sources.
class WorkspaceCommand : public Command {
 public:
  ExitCode Run() final;

 protected:
  // `[DIR] [--ops SOURCE] [--history SOURCE]`.
  void DeclareProject(Arguments& arguments);
  // `--config`, `--load` and the flags for C++. Every such command calls this.
  void DeclareSources(Arguments& arguments);

  WorkspaceOptions& options() { return options_; }

 private:
  virtual ExitCode RunIn(Workspace& workspace) = 0;

  WorkspaceOptions options_;
  std::optional<Arguments> arguments_;
};

}  // namespace opcompat
