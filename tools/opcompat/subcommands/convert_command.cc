#include <memory>

#include "base/error.h"
#include "commands/models/convert.h"
#include "model_options.h"
#include "report_options.h"
#include "workspace_command.h"

namespace opcompat {
namespace {

class ConvertCommand : public WorkspaceCommand {
 public:
  Description Describe() const override {
    return {"convert", "Rewrite a model so that it runs on the release that you have",
            "opcompat convert saved_model/ --to tf:2.4 -o old_model/\n"
            "opcompat convert frozen.pb --to tf:1.14 --to tf:2.19 --device cpu -o portable.pb\n"
            "opcompat convert saved_model/ --to serving:2.8 --dry-run\n"
            "opcompat convert saved_model/ --to-list support_status.md -o for_onnx/"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Option("FILE", "MODEL", request_.model.path,
                     "A GraphDef, a MetaGraphDef or a SavedModel");
    arguments.Require("FILE");
    arguments.Repeated("--to", "SOURCE", request_.model.against,
                       "A runtime that must use the result, or 'installed'; + adds custom ops");
    arguments.Option("--to-list", "FILE", request_.list.path,
                     "A converter's list of ops, which must have all that the result needs");
    arguments.Option("--list-version", "N", request_.list.version,
                     "Only the ops that the list has for this version or opset");
    arguments.Option("--list-column", "NAME", request_.list.column, "The list's column of ops");
    arguments.Flag("--dry-run", request_.is_dry_run, "Only report what would change");
    arguments.Flag("--partial", request_.allows_partial,
                   "Write the model even if something could not be converted");
    DeclareModelOptions(arguments, request_.model);
    DeclareSources(arguments);
    report_.Declare(arguments, "The converted model: a file, or a new folder for a SavedModel");
  }

 private:
  ExitCode RunIn(Workspace& workspace) override {
    request_.output = report_.TakeOutput();
    const ListRequest& list = request_.list;
    if (request_.model.against.empty() && list.path.empty()) {
      throw Error("convert needs a target, such as --to tf:2.4, or --to-list FILE");
    }
    if (list.path.empty() && !(list.version.empty() && list.column.empty())) {
      throw Error("--list-version and --list-column need --to-list");
    }
    if (request_.output == "-" || (request_.output.empty() && !request_.is_dry_run)) {
      throw Error("convert needs -o OUT, a file or a folder, or else --dry-run");
    }
    return report_.Publish(workspace, [&] { return RunConvert(workspace, request_); });
  }

  ConvertRequest request_;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> MakeConvertCommand() { return std::make_unique<ConvertCommand>(); }

}  // namespace opcompat
