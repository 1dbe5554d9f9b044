#include "report/shape_answer.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/json_format.h"

namespace opcompat {

std::string ShapesAsText(const pb::OpDef& op, const ShapeAnswer& answer) {
  if (answer.refusal) return fmt::format("{} refuses this: {}\n", op.name(), *answer.refusal);
  std::string text;
  for (const ShapeAnswer::Output& output : answer.outputs) {
    if (answer.outputs.size() > 1) text += Printable(output.name) + ": ";
    text += DescribePartialShape(output.shape) + "\n";
  }
  return text;
}

std::string ShapesAsJson(const pb::OpDef& op, const ShapeAnswer& answer) {
  nlohmann::ordered_json json{{"schema", 1}, {"op", op.name()}};
  if (answer.refusal) {
    json["error"] = *answer.refusal;
    return DumpJson(json);
  }
  json["outputs"] = nlohmann::ordered_json::array();
  for (const ShapeAnswer::Output& output : answer.outputs) {
    json["outputs"].push_back(
        {{"name", output.name}, {"shape", DescribePartialShape(output.shape)}});
  }
  return DumpJson(json);
}

}  // namespace opcompat
