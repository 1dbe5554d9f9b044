#include <memory>

#include "commands/forks/fork.h"
#include "report_options.h"
#include "workspace_command.h"

namespace opcompat {
namespace {

class ForkCommand : public WorkspaceCommand {
 public:
  Description Describe() const override {
    return {"fork", "Say what a fork changed, and what collides with a newer upstream",
            "opcompat fork . --from v2.4.0\n"
            "opcompat fork . --from v2.4.0 --onto v2.15.0\n"
            "opcompat fork tensorflow/core/ops+plugin/ops --from tf:2.4 --onto tf:2.19"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Option("FORK", "SOURCE", request_.fork,
                     "The fork: its ops, its folder or a revision");
    arguments.Option("--from", "SOURCE", request_.base, "The upstream that it was made from");
    arguments.Option("--onto", "SOURCE", request_.upstream, "The upstream that it is to move to");
    arguments.Require("FORK");
    arguments.Require("--from");
    DeclareSources(arguments);
    report_.Declare(arguments);
  }

 private:
  ExitCode RunIn(Workspace& workspace) override {
    return report_.Publish(workspace, [&] { return RunFork(workspace, request_); });
  }

  ForkRequest request_;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> MakeForkCommand() { return std::make_unique<ForkCommand>(); }

}  // namespace opcompat
