#include <memory>

#include "commands/kernels/coverage.h"
#include "report_options.h"
#include "workspace_command.h"

namespace opcompat {
namespace {

class CoverageCommand : public WorkspaceCommand {
 public:
  Description Describe() const override {
    return {"coverage",
            "Compare what ops declare with the kernels, or with a list of supported ops",
            "opcompat coverage --ops src/ops --kernels src/kernels -D GOOGLE_CUDA\n"
            "opcompat coverage --ops tf:2.19 --format html -o coverage.html\n"
            "opcompat coverage --list OpChef.def\n"
            "opcompat coverage --list support_status.md --list-version 15 --model saved_model/"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Repeated("--ops", "SOURCE", options().ops,
                       "The ops (default: the project's, else the newest measured release)");
    arguments.List("--kernels", "SOURCE", request_.kernels,
                   "C++, a KernelList, tf:VERSION or a library (default: where the ops are from)");
    arguments.Repeated("--op", "NAME", request_.filter.ops,
                       "Only this op; * and ? match as in a shell");
    arguments.Repeated("--dtype", "NAME", request_.filter.dtypes,
                       "Only this dtype, such as bfloat16");
    arguments.Repeated("--device", "NAME", request_.devices,
                       "Judge only this device, such as CPU or GPU");
    arguments.Option("--list", "FILE", request_.list.path,
                     "A list of supported ops: Markdown, CSV, X-macros or one op a line");
    arguments.Option("--list-version", "N", request_.list.version,
                     "With --model: only the ops that the list has for this version or opset");
    arguments.Option("--list-column", "NAME", request_.list.column,
                     "The column that says what is supported (default: all such columns)");
    arguments.List("--model", "FILE", request_.models,
                   "With --list: name the ops of these models that it lacks");
    DeclareSources(arguments);
    report_.Declare(arguments);
  }

 private:
  ExitCode RunIn(Workspace& workspace) override {
    return report_.Publish(workspace, [&] { return RunCoverage(workspace, request_); });
  }

  CoverageRequest request_;
  ReportOptions report_;
};

}  // namespace

std::unique_ptr<Command> MakeCoverageCommand() { return std::make_unique<CoverageCommand>(); }

}  // namespace opcompat
