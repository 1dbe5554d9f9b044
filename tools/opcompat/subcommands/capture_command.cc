#include <memory>

#include "commands/capture.h"
#include "output.h"
#include "workspace_command.h"

namespace opcompat {
namespace {

class CaptureCommand : public WorkspaceCommand {
 public:
  Description Describe() const override {
    return {"capture", "Record a build of TensorFlow as a source for the other commands",
            "opcompat capture .venv -o deployed.release\n"
            "opcompat capture installed --import tensorflow_text -o deployed.release\n"
            "opcompat capture libtensorflow_cc.so.2 -o deployed.release\n"
            "opcompat capture v2.1.0: -o 2.1.release"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Option("TARGET", "", request_.target,
                     "A Python, its environment's folder, 'installed' or a TensorFlow library, "
                     "whose code is run; or a TensorFlow source tree");
    arguments.Require("TARGET");
    arguments.Option("-o,--output", "FILE", request_.output, "The *.release file to write");
    arguments.Require("--output");
    arguments.Repeated("--import", "MODULE", request_.modules,
                       "For a Python: import this module too, for the ops that it registers");
    DeclareSources(arguments);
  }

 private:
  ExitCode RunIn(Workspace& workspace) override {
    WriteOutput("-", RunCapture(workspace, request_));
    return ExitCode::kPassed;
  }

  CaptureRequest request_;
};

}  // namespace

std::unique_ptr<Command> MakeCaptureCommand() { return std::make_unique<CaptureCommand>(); }

}  // namespace opcompat
