#include "graphs.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/file.h"
#include "base/text.h"
#include "graph/file/model_file.h"
#include "registry/dtype.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

std::string FieldsOfNode(std::string_view name, std::string_view op, std::string_view inputs,
                         std::string_view attrs) {
  std::string text = fmt::format("name: '{}' op: '{}' ", name, op);
  for (const std::string_view input : Split(inputs, ' '))
    text += fmt::format("input: '{}' ", input);
  for (const std::string_view attr : Split(attrs, ';')) {
    const std::string_view value = attr.substr(attr.find('=') + 1);
    const std::optional<pb::DataType> dtype = DtypeFromShortName(value);
    text +=
        fmt::format("attr {{ key: '{}' value {{ {} }} }} ", Trim(attr.substr(0, attr.find('='))),
                    dtype ? "type: " + DtypeName(*dtype) : std::string(value));
  }
  return text;
}

}  // namespace

std::string NodeOf(std::string_view name, std::string_view op, std::string_view inputs,
                   std::string_view attrs, std::string_view rest) {
  return fmt::format("node {{ {}{} }}\n", FieldsOfNode(name, op, inputs, attrs), rest);
}

std::string InnerNodeOf(std::string_view name, std::string_view op, std::string_view inputs,
                        std::string_view attrs) {
  return fmt::format("node_def {{ {} }}\n", FieldsOfNode(name, op, inputs, attrs));
}

std::string ShapeText(std::string_view sizes) {
  std::string text;
  for (const std::string_view size : Split(sizes, ' '))
    text += fmt::format("dim {{ size: {} }} ", size);
  return fmt::format("shape {{ {} }}", text);
}

std::string PlaceholderOf(std::string_view name, std::string_view dtype, std::string_view sizes) {
  return NodeOf(name, "Placeholder", "",
                fmt::format("dtype={}; shape={}", dtype, ShapeText(sizes)));
}

std::string ConstantOf(std::string_view name, std::string_view dtype, std::string_view sizes,
                       std::string_view values, std::string_view inputs) {
  return NodeOf(
      name, "Const", inputs,
      fmt::format("dtype={}; value=tensor {{ dtype: {} tensor_{} {} }}", dtype,
                  DtypeName(DtypeFromShortName(dtype).value()), ShapeText(sizes), values));
}

std::vector<std::string> Converted::Changes() const {
  std::vector<std::string> changes;
  for (const nlohmann::json& change : report["conversion"]["changes"]) {
    changes.push_back(change["op"].get<std::string>() + ", " + change["change"].get<std::string>());
  }
  return changes;
}

std::string Converted::Reason() const {
  return report["conversion"]["not_rewritten"].at(0)["reason"];
}

const pb::NodeDef& Converted::Node(std::string_view name) const {
  const auto node = std::ranges::find(graph.node(), name, &pb::NodeDef::name);
  REQUIRE(node != graph.node().end());
  return *node;
}

Converted ConvertGraph(const std::string& text, const std::vector<std::string>& flags) {
  const TempFolder folder;
  std::vector<std::string> arguments{
      "convert", folder.Write("in.pbtxt", text), "-o", "out.pb", "--format", "json"};
  arguments.insert(arguments.end(), flags.begin(), flags.end());
  const ProcessResult result = RunOpcompat(arguments, folder.path());
  INFO(result.errors);
  REQUIRE(result.status < 2);
  Converted converted{result.status, nlohmann::json::parse(result.output)};
  const std::string out = folder.path() + "/out.pb";
  if (std::filesystem::exists(out)) REQUIRE(converted.graph.ParseFromString(ReadFile(out)));
  return converted;
}

pb::GraphDef ParseGraph(const std::string& text) {
  pb::GraphDef graph;
  REQUIRE(graph.ParseFromString(ParseModelFile(text, "graph.pbtxt").bytes));
  return graph;
}

}  // namespace opcompat
