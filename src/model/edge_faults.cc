#include "model/edge_faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "model/model_rules.h"
#include "model/node.h"
#include "registry/dtype.h"
#include "registry/op_def.h"

namespace opcompat {

const Rule kEdgeMismatch{
    .id = "edge-mismatch",
    .severity = Severity::kError,
    .why =
        "A node reads an output that its source does not have there, or one of another dtype than "
        "its input takes. Within a function an output goes by its name.",
    .example = "A graph feeds a float to an input that has since become int32.",
    .fix = "Export the model again with the ops that the runtime has.",
};

namespace {

// The tensor at a port. With no arg and no dtype, the node has none there.
struct PortType {
  std::string arg{};
  pb::DataType dtype = pb::DT_INVALID;
  bool is_ref = false;

  std::string Describe() const { return DtypeShortName(dtype) + (is_ref ? "_ref" : ""); }
};

// Nothing if an attr that decides it is missing, ill-valued or a placeholder.
std::optional<PortType> TypeAt(const Port& port, const AttrIndex& attrs, const ArgList& args) {
  std::int64_t index = port.index;
  for (const pb::ArgDef& arg : args) {
    if (!port.arg.empty() && port.arg != arg.name()) continue;
    const std::optional<std::int64_t> count = CountTensors(arg, port.form->node, attrs);
    if (!count) return std::nullopt;
    if (index >= *count) {
      index -= *count;
      continue;
    }
    PortType type{arg.name(), arg.type(), arg.is_ref()};
    if (type.dtype != pb::DT_INVALID) return type;
    const bool is_mixed = !arg.type_list_attr().empty();
    const pb::AttrValue* value = ValueOrDefault(
        port.form->node, attrs.Find(is_mixed ? arg.type_list_attr() : arg.type_attr()));
    if (value == nullptr) return std::nullopt;
    type.dtype = is_mixed ? value->list().type(static_cast<int>(index)) : value->type();
    return type;
  }
  return PortType();
}

// One end of the edges between two ops.
class EdgeEnd {
 public:
  EdgeEnd(const pb::OpDef* op, bool is_source)
      : op_(op == nullptr ? pb::OpDef::default_instance() : *op),
        attrs_(op_),
        is_source_(is_source) {}

  const std::string& op() const { return op_.name(); }

  std::optional<PortType> TypeOf(const Port& port) const {
    if (port.form == nullptr) return PortType{port.arg, port.dtype};
    if (is_source_) return TypeAt(port, attrs_, op_.output_arg());
    // With too many or too few inputs, there is no telling which is which.
    if (CountTensors(op_.input_arg(), port.form->node, attrs_) != port.form->input_count) return {};
    return TypeAt(port, attrs_, op_.input_arg());
  }

  // "input 'x' takes float", "output 'y' is int32".
  std::string Describe(const PortType& type) const {
    const bool is_input = is_source_ == op().empty();
    return fmt::format("{} '{}' {} {}", is_input ? "input" : "output", type.arg,
                       is_source_ ? "is" : "takes", type.Describe());
  }

  std::string Owner() const { return op().empty() ? "the function" : op(); }

 private:
  const pb::OpDef& op_;
  AttrIndex attrs_;
  bool is_source_;
};

ModelFault MissingOutput(const std::string& op, const Port& port) {
  const std::string output = port.arg.empty()  ? std::to_string(port.index)
                             : port.index == 0 ? fmt::format("'{}'", port.arg)
                                               : fmt::format("'{}:{}'", port.arg, port.index);
  return {.rule = &kEdgeMismatch,
          .op = op,
          .subject = port.arg,
          .problem = fmt::format("output {} is read, but does not exist", output),
          .stops_instantiation = true};
}

ModelFault Mismatch(const EdgeEnd& blamed, const PortType& own, const EdgeEnd& other,
                    const PortType& others) {
  return {.rule = &kEdgeMismatch,
          .op = blamed.op(),
          .subject = own.arg,
          .problem = fmt::format("{}, but {}'s {}", blamed.Describe(own), other.Owner(),
                                 other.Describe(others)),
          .stops_instantiation = true};
}

}  // namespace

std::map<ModelFault, NodesBySite> JudgeEdges(const std::vector<Edge>& edges, const EdgeOps& ops) {
  const EdgeEnd source(ops.from, true);
  const EdgeEnd reader(ops.to, false);
  std::map<ModelFault, NodesBySite> faults;
  for (const Edge& edge : edges) {
    const auto add = [&](const ModelFault& fault) { faults[fault][edge.site].Add(edge.nodes); };
    const std::optional<PortType> given = source.TypeOf(edge.from);
    if (!given) continue;
    if (given->dtype == pb::DT_INVALID) {
      add(MissingOutput(source.op(), edge.from));
      continue;
    }
    const std::optional<PortType> taken = reader.TypeOf(edge.to);
    if (!taken || (taken->dtype == given->dtype && (given->is_ref || !taken->is_ref))) continue;
    add(ops.blames_source ? Mismatch(source, *given, reader, *taken)
                          : Mismatch(reader, *taken, source, *given));
  }
  return faults;
}

std::optional<ModelFault> FindCallFault(const pb::NodeDef& node, const Graph& graph) {
  const pb::AttrValue* callee = IsPartitionedCall(node) ? FindNodeAttr(node, "f") : nullptr;
  const auto function = graph.functions.find(callee == nullptr ? "" : callee->func().name());
  if (callee == nullptr || function == graph.functions.end()) return std::nullopt;
  const pb::OpDef& signature = function->second;
  for (const auto& [attr, args] :
       {std::pair{"Tin", &signature.input_arg()}, {"Tout", &signature.output_arg()}}) {
    const pb::AttrValue* given = FindNodeAttr(node, attr);
    const bool is_fixed = std::ranges::all_of(*args, IsFixedTensor);
    if (given == nullptr || !given->placeholder().empty() || !is_fixed ||
        std::ranges::equal(DtypesIn(*given), *args, {}, {}, &pb::ArgDef::type)) {
      continue;
    }
    return ModelFault{
        .rule = &kEdgeMismatch,
        .subject = attr,
        .problem = fmt::format("attr '{}' does not match the function that is called", attr),
        .passes_import = true};
  }
  return std::nullopt;
}

}  // namespace opcompat
