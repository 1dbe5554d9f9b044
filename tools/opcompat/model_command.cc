#include <memory>

#include "base/error.h"
#include "commands/model.h"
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
            "opcompat model frozen.pb --against tf:1.14 --strip-defaults -o old.pb"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Option("FILE", "MODEL", request_.path, "A GraphDef, a MetaGraphDef or a SavedModel");
    arguments.Require("FILE");
    arguments.Repeated("--against", "SOURCE", request_.against,
                       "A runtime that must use it; + adds custom ops (default: each release)");
    arguments.Option("--loader", "NAME", request_.loader,
                     "python, session or serving (default: it must work with all three)");
    arguments.Option("--device", "NAME", request_.device,
                     "cpu or gpu: fail if that machine cannot run it (default: say what it needs)");
    arguments.Repeated("--tags", "TAGS", request_.tags,
                       "Judge only the meta graph with these tags, such as serve,gpu");
    arguments.Repeated("--with", "SOURCE", request_.custom_ops,
                       "Add these custom ops to every runtime");
    arguments.Option("--like", "tf:VERSION", request_.like,
                     "Take a plain list of ops to have this release's versions and behaviour");
    arguments.Option("--producer", "SOURCE", request_.producer,
                     "The ops that the model was written with, for their defaults");
    arguments.Flag("--strip-defaults", strips_,
                   "Write the model to -o without the default attrs that the runtime lacks");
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
