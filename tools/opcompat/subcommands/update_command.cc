#include <memory>

#include "commands/gate/update.h"
#include "report_options.h"
#include "workspace_command.h"

namespace opcompat {
namespace {

class UpdateCommand : public WorkspaceCommand {
 public:
  Description Describe() const override {
    return {"update", "Append new and changed ops to the history",
            "opcompat update\n"
            "opcompat update --check\n"
            "opcompat update --accept-breaking 'Experimental*'"};
  }

  void Declare(Arguments& arguments) override {
    DeclareProject(arguments);
    arguments.Flag("--check", request_.is_dry_run,
                   "Write nothing, and exit 1 if the history is behind");
    arguments.Repeated("--accept-breaking", "OP", request_.accepted,
                       "Drop the history entries that this op (or glob) breaks");
    DeclareSources(arguments);
    report_.Declare(arguments);
  }

 private:
  ExitCode RunIn(Workspace& workspace) override {
    return report_.Publish(workspace, [&] { return RunUpdate(workspace, request_); });
  }

  UpdateRequest request_;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> MakeUpdateCommand() { return std::make_unique<UpdateCommand>(); }

}  // namespace opcompat
