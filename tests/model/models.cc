#include "models.h"

#include <fmt/format.h>

#include <array>

#include "base/text.h"
#include "model/judge.h"

namespace opcompat {
namespace {

ModelVerdict VerdictOn(const Model& model, const Deployment& deployment) {
  static Sources sources;
  static Targets targets(sources);
  Target target = targets.Load(deployment.against);
  if (deployment.loader) target.loader = deployment.loader;
  target.device = deployment.device;
  return ModelJudge(model, nullptr, targets).Against(target);
}

Model ModelOfText(const std::string& text) {
  return ReadModel(text.starts_with("meta_graphs") ? ParseModelFile(text, "m.pbtxt")
                                                   : GraphFile(text));
}

}  // namespace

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

std::string Applying(std::string_view op, int inputs, std::string_view rest,
                     std::string_view dtype) {
  return Fed("x", dtype) + NodeText(op, inputs, TypeAttr(dtype).append(rest));
}

std::string Called(std::string_view node_fields, std::string_view dtype) {
  return Fed("x", dtype) + NodeText("F", 1) +
         Function("F", node_fields, fmt::format("input_arg {{ name: 'x' type: {} }}", dtype));
}

std::string Serving(std::string_view graph, std::string_view rest) {
  return fmt::format(
      "meta_graphs {{ meta_info_def {{ tags: 'serve' }} graph_def {{ {} }} signature_def {{ key: "
      "'predict' value {{ inputs {{ key: 'x' value {{ name: 'x:0' dtype: DT_FLOAT }} }} outputs {{ "
      "key: 'y' value {{ name: 'y:0' }} }} }} }} {} }}\n",
      graph, rest);
}

std::string Effects(const Model& model, const Deployment& deployment) {
  constexpr std::array kEffects{"none",     "unchecked", "unreached", "risky",
                                "unusable", "refused",   "fails"};
  std::vector<std::string> parts;
  for (const auto& [fault, impact] : VerdictOn(model, deployment).faults) {
    parts.push_back(
        fmt::format("{} {}", kEffects.at(static_cast<int>(impact.effect)), fault.rule->id));
  }
  return Join(parts, ", ");
}

std::string Effects(const std::string& text, const Deployment& deployment) {
  return Effects(ModelOfText(text), deployment);
}

std::string StoppedLoaders(const std::string& text, const Deployment& deployment) {
  return VerdictOn(ModelOfText(text), deployment).stopped.Describe();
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
  const Model model = ModelOfText(graph);
  const ModelVerdict verdict = VerdictOn(model, {});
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
