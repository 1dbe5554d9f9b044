#include <memory>

#include "commands/export.h"
#include "output.h"
#include "pbtxt/text_writer.h"
#include "workspace_command.h"

namespace opcompat {
namespace {

class ExportCommand : public WorkspaceCommand {
 public:
  Description Describe() const override {
    return {"export", "Write sources as one OpList, sorted and in TensorFlow's format",
            "opcompat export tf:2.19 -o ops.pbtxt\n"
            "opcompat export ops.pbtxt -o ops.pb\n"
            "opcompat export src/ops --no-prose"};
  }

  void Declare(Arguments& arguments) override {
    arguments.List("SOURCE", "", request_.sources,
                   "What to export; a history keeps all its entries");
    arguments.Require("SOURCE");
    arguments.Option("-o,--output", "FILE", output_, "Write to this file, in binary if it is *.pb");
    arguments.Flag("--no-prose", request_.drops_prose,
                   "Leave out summaries, descriptions and explanations");
    DeclareSources(arguments);
  }

 private:
  ExitCode RunIn(Workspace& workspace) override {
    ProduceOutput(workspace, output_, OutputKind::kOpList, [&] {
      const pb::OpList list = RunExport(workspace, request_);
      return IsBinaryPath(output_) ? ToBinary(list) : ToText(list);
    });
    return ExitCode::kPassed;
  }

  ExportRequest request_;
  std::string output_;
};

}  // namespace

std::unique_ptr<Command> MakeExportCommand() { return std::make_unique<ExportCommand>(); }

}  // namespace opcompat
