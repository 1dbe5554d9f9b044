#include <memory>

#include "base/error.h"
#include "commands/models/model.h"
#include "model_options.h"
#include "report_options.h"
#include "workspace_command.h"

namespace opcompat {
namespace {

class ModelCommand : public WorkspaceCommand {
 public:
  Description Describe() const override {
    return {"model", "Say which releases can run a model, and why the others cannot",
            "opcompat model saved_model/\n"
            "opcompat model saved_model/ --against tf:2.8 --loader serving --device cpu\n"
            "opcompat model frozen.pb --against tf:2.15+my_ops.cc\n"
            "opcompat model frozen.pb --against tf:1.14 --strip-defaults -o old.pb\n"
            "opcompat model app/model.tflite --against tf:2.14 --no-flex"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Option("FILE", "MODEL", request_.path,
                     "A GraphDef, a MetaGraphDef, a SavedModel or a TFLite file");
    arguments.Require("FILE");
    arguments.Repeated(
        "--against", "SOURCE", request_.against,
        "A runtime that must use it, or 'installed'; + adds custom ops (default: each release)");
    DeclareModelOptions(arguments, request_);
    arguments.Flag("--strip-defaults", strips_,
                   "Write the model to -o without the default attrs that the runtime lacks");
    arguments.Flag("--no-flex", request_.forbids_flex,
                   "For a TFLite file: fail on ops that need the Flex delegate");
    arguments.Repeated("--custom-op", "NAME", request_.lite_ops,
                       "For a TFLite file: the app registers this custom op");
    DeclareSources(arguments);
    report_.Declare(arguments);
  }

 private:
  ExitCode RunIn(Workspace& workspace) override {
    if (strips_) {
      request_.stripped_path = report_.TakeOutput();
      if (request_.stripped_path.empty() || request_.stripped_path == "-")
        throw Error("--strip-defaults needs -o FILE");
    }
    return report_.Publish(workspace, [&] { return RunModel(workspace, request_); });
  }

  ModelRequest request_;
  bool strips_ = false;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> MakeModelCommand() { return std::make_unique<ModelCommand>(); }

}  // namespace opcompat
