#include "models.h"

#include <fmt/format.h>

#include "base/text.h"
#include "model/judge.h"

namespace opcompat {

std::string Attr(std::string_view name, std::string_view value) {
  return fmt::format("attr {{ key: '{}' value {{ {} }} }} ", name, value);
}

std::string TypeAttr(std::string_view dtype) { return Attr("T", fmt::format("type: {}", dtype)); }

std::string NodeFields(std::string_view op, int inputs, std::string_view rest) {
  std::string fields = fmt::format("name: 'n' op: '{}' ", op);
  for (int input = 0; input < inputs; ++input) fields += "input: 'x' ";
  return fields.append(rest);
}

std::string NodeText(std::string_view op, int inputs, std::string_view rest) {
  return fmt::format("node {{ {} }}\n", NodeFields(op, inputs, rest));
}

std::string Function(std::string_view name, std::string_view node_fields,
                     std::string_view signature) {
  return fmt::format(
      "library {{ function {{ signature {{ name: '{}' {} }} node_def {{ {} }} }} }}\n", name,
      signature, node_fields);
}

std::string FuncAttr(std::string_view name, std::string_view function) {
  return Attr(name, fmt::format("func {{ name: '{}' }}", function));
}

ModelFile GraphFile(std::string_view text) {
  std::string bytes;
  for (const std::string_view piece : Split(text, '\n')) bytes += BinaryOf(piece);
  return {.path = "graph.pb", .kind = &pb::GraphDef::default_instance(), .bytes = bytes};
}

std::string BinaryOf(std::string_view text) {
  return ParseModelFile(std::string(text), "piece.pbtxt").bytes;
}

std::string ProblemsOf(const std::string& graph) {
  static Sources sources;
  static Targets targets(sources);
  const Model model = ReadModel(GraphFile(graph));
  const Target target = targets.Load("tf:2.19");
  const ModelVerdict verdict = ModelJudge(model, nullptr, targets).Against(target);
  std::vector<std::string> parts{verdict.loads ? "loads" : "fails"};
  for (const auto& [fault, impact] : verdict.faults) {
    parts.push_back(fault.op.empty() ? fault.problem : fault.op + ": " + fault.problem);
  }
  return Join(parts, "; ");
}

std::string Named(std::string_view name, std::string_view op, std::string_view rest) {
  return fmt::format("node {{ name: '{}' op: '{}' {} }}\n", name, op, rest);
}

std::string Fed(std::string_view name, std::string_view dtype) {
  return Named(name, "Placeholder", Attr("dtype", fmt::format("type: {}", dtype)));
}

std::string Negating(std::string_view input) {
  return Named("y", "Neg", fmt::format("input: '{}' {}", input, TypeAttr()));
}

std::string FunctionOfNeg(std::string_view input, std::string_view returned,
                          std::string_view result) {
  return fmt::format(
      "library {{ function {{ signature {{ name: 'F' input_arg {{ name: 'a' type: DT_FLOAT "
      "}} output_arg {{ name: 'r' type: {} }} }} node_def {{ name: 'n' op: 'Neg' input: "
      "'{}' {} }} ret {{ key: 'r' value: '{}' }} }} }}\n",
      result, input, TypeAttr(), returned);
}

std::string CallOfNeg(std::string_view input, std::string_view returned, std::string_view result) {
  return Fed("x") + Named("call", "F", "input: 'x'") + FunctionOfNeg(input, returned, result);
}

}  // namespace opcompat
