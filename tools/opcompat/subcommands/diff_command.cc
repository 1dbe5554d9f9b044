#include <memory>

#include "commands/diff.h"
#include "report_options.h"
#include "workspace_command.h"

namespace opcompat {
namespace {

class DiffCommand : public WorkspaceCommand {
 public:
  Description Describe() const override {
    return {"diff", "Classify every change between two registries",
            "opcompat diff old.pbtxt new.pbtxt\n"
            "opcompat diff tf:2.15 tf:2.19\n"
            "opcompat diff v1.0:ops.pbtxt ops.pbtxt --format json"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Option("OLD", "SOURCE", request_.before,
                     "The ops that saved graphs were written with");
    arguments.Option("NEW", "SOURCE", request_.after, "The ops that must load them");
    arguments.Require("OLD");
    arguments.Require("NEW");
    DeclareSources(arguments);
    report_.Declare(arguments);
  }

 private:
  ExitCode RunIn(Workspace& workspace) override {
    return report_.Publish(workspace, [&] { return RunDiff(workspace, request_); });
  }

  DiffRequest request_;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> MakeDiffCommand() { return std::make_unique<DiffCommand>(); }

}  // namespace opcompat
