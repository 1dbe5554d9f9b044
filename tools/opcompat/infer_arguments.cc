#include "infer_arguments.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "kernels/shape_query.h"
#include "output.h"
#include "report/json_format.h"

namespace opcompat {
namespace {

std::string ShapesAsText(const pb::OpDef& op, const ShapeAnswer& answer) {
  if (answer.refusal) return fmt::format("{} refuses this: {}\n", op.name(), *answer.refusal);
  std::string text;
  for (const ShapeAnswer::Output& output : answer.outputs) {
    if (answer.outputs.size() > 1) text += Printable(output.name) + ": ";
    text += DescribePartialShape(output.shape) + "\n";
  }
  return text;
}

nlohmann::ordered_json ShapesAsJson(const pb::OpDef& op, const ShapeAnswer& answer) {
  nlohmann::ordered_json json{{"schema", 1}, {"op", op.name()}};
  if (answer.refusal) {
    json["error"] = *answer.refusal;
    return json;
  }
  json["outputs"] = nlohmann::ordered_json::array();
  for (const ShapeAnswer::Output& output : answer.outputs) {
    json["outputs"].push_back(
        {{"name", output.name}, {"shape", DescribePartialShape(output.shape)}});
  }
  return json;
}

}  // namespace

void InferArguments::Declare(Arguments& arguments) {
  arguments.List("--infer", "INPUT", inputs_,
                 "Print the output shapes for these inputs: shapes such as '[?,3]', or constants "
                 "such as 'perm=[1,0]'");
  arguments.Repeated("--attr", "NAME=VALUE", attrs_, "An attr's value, for --infer");
}

bool InferArguments::IsAsked() const {
  if (inputs_.empty() && !attrs_.empty()) throw Error("--attr needs --infer");
  return !inputs_.empty();
}

ExitCode InferArguments::Answer(const pb::OpDef& op, bool as_json,
                                const std::string& output) const {
  const ShapeAnswer answer = AnswerShapeQuery(op, inputs_, attrs_);
  WriteOutput(output, as_json ? DumpJson(ShapesAsJson(op, answer)) : ShapesAsText(op, answer));
  return answer.refusal ? ExitCode::kFailed : ExitCode::kPassed;
}

}  // namespace opcompat
