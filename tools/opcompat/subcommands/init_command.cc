#include <memory>

#include "commands/gate/init.h"
#include "report_options.h"
#include "workspace_command.h"

namespace opcompat {
namespace {

class InitCommand : public WorkspaceCommand {
 public:
  Description Describe() const override {
    return {
        "init", "Write a starting opcompat.toml and history",
        "opcompat init\nopcompat init --ops src/ops\nopcompat init --ops src/ops --from v1.0 v1.1"};
  }

  void Declare(Arguments& arguments) override {
    DeclareProject(arguments);
    arguments.List("--from", "REV", request_.releases,
                   "Start the history from these past releases, oldest first");
    options().may_lack_config = true;
    DeclareSources(arguments);
    report_.Declare(arguments);
  }

 private:
  ExitCode RunIn(Workspace& workspace) override {
    if (report_.has_fail_on() && request_.releases.empty())
      workspace.Warn("--fail-on has no effect on init");
    return report_.Publish(workspace, [&] { return RunInit(workspace, request_); });
  }

  InitRequest request_;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> MakeInitCommand() { return std::make_unique<InitCommand>(); }

}  // namespace opcompat
