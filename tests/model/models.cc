#include "models.h"

#include <fmt/core.h>

#include "base/text.h"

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

std::string Node(std::string_view op, int inputs, std::string_view rest) {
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

}  // namespace opcompat
