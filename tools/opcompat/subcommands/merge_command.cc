#include <memory>

#include "commands/forks/merge.h"
#include "report_options.h"
#include "workspace_command.h"

namespace opcompat {
namespace {

class MergeCommand : public WorkspaceCommand {
 public:
  Description Describe() const override {
    return {"merge", "Resolve a conflict in a history or in ops.pbtxt, op by op",
            "opcompat merge\n"
            "git config merge.opcompat.driver 'opcompat merge %O %A %B %P'"};
  }

  void Declare(Arguments& arguments) override {
    arguments.List("FILES", "", request_.arguments,
                   "For a merge driver: BASE OURS THEIRS [PATH]. The result replaces OURS");
    arguments.Repeated("--ops", "SOURCE", options().ops, "Today's ops (default: the project's)");
    arguments.Option("--history", "PATH", options().history,
                     "Their history (default: the project's)");
    DeclareSources(arguments);
    report_.Declare(arguments);
  }

 private:
  ExitCode RunIn(Workspace& workspace) override {
    return report_.Publish(workspace, [&] { return RunMerge(workspace, request_); });
  }

  MergeRequest request_;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> MakeMergeCommand() { return std::make_unique<MergeCommand>(); }

}  // namespace opcompat
