#include <memory>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "commands/show.h"
#include "output.h"
#include "report/json_format.h"
#include "report/shape_answer.h"
#include "report/timeline/formats.h"
#include "report/timeline/lite.h"
#include "workspace_command.h"

namespace opcompat {
namespace {

class ShowCommand : public WorkspaceCommand {
 public:
  Description Describe() const override {
    return {"show", "Show an op's signature, its timeline and its successors",
            "opcompat show QuantizeAndDequantize\n"
            "opcompat show Conv2D --ops tf:2.15\n"
            "opcompat show MatMul --infer '[?,3]' '[3,5]'\n"
            "opcompat show tflite:FULLY_CONNECTED\n"
            "opcompat show MyOp --history v1.0:ops_history.v1.pbtxt"};
  }

  void Declare(Arguments& arguments) override {
    arguments.Option("OP", "", name_, "The op's name, or tflite:NAME for a TFLite op's versions");
    arguments.Require("OP");
    arguments.Repeated("--ops", "SOURCE", options().ops,
                       "Today's ops (default: the project's, else the bundled releases)");
    arguments.Option("--history", "SOURCE", options().history,
                     "Their history (default: found beside them)");
    arguments.List("--infer", "INPUT", inputs_,
                   "Print the output shapes for these inputs: shapes such as '[?,3]', or constants "
                   "such as 'perm=[1,0]'");
    arguments.Repeated("--attr", "NAME=VALUE", attrs_, "An attr's value, for --infer");
    DeclareSources(arguments);
    arguments.Option("--format", "FORMAT", format_, "text (the default) or json");
    arguments.Option("-o,--output", "FILE", output_, "Write to this file");
  }

 private:
  ExitCode RunIn(Workspace& workspace) override {
    if (format_ != "text" && format_ != "json")
      throw Error("--format takes text or json, not '{}'", format_);
    if (inputs_.empty() && !attrs_.empty()) throw Error("--attr needs --infer");
    if (!inputs_.empty() && NamesLiteOp(name_)) throw Error("--infer is for TensorFlow's ops");
    const bool as_json = format_ == "json";
    ExitCode code = ExitCode::kPassed;
    ProduceOutput(workspace, output_, OutputKind::kText, [&] {
      if (NamesLiteOp(name_)) {
        const LiteTimeline versions = RunShowLiteOp(workspace, name_);
        return as_json ? LiteTimelineAsJson(versions) : LiteTimelineAsText(versions);
      }
      const Timeline timeline = RunShow(workspace, name_);
      if (inputs_.empty()) {
        return as_json ? DumpJson(TimelineAsJson(timeline))
                       : TimelineAsText(timeline, PaletteFor(output_));
      }
      const pb::OpDef& op = *timeline.op.def;
      const ShapeAnswer answer = AnswerShapeQuery(op, inputs_, attrs_);
      if (answer.refusal) code = ExitCode::kFailed;
      return as_json ? ShapesAsJson(op, answer) : ShapesAsText(op, answer);
    });
    return code;
  }

  std::string name_, format_ = "text", output_;
  std::vector<std::string> inputs_, attrs_;
};

}  // namespace

std::unique_ptr<Command> MakeShowCommand() { return std::make_unique<ShowCommand>(); }

}  // namespace opcompat
