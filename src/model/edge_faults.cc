#include "model/edge_faults.h"

#include <fmt/format.h>

#include <algorithm>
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

// One end of the edges between two ops.
class EdgeEnd {
 public:
  EdgeEnd(const pb::OpDef* op, bool is_source, LayoutCache& layouts)
      : op_(op == nullptr ? pb::OpDef::default_instance() : *op),
        is_source_(is_source),
        layouts_(layouts) {}

  const std::string& op() const { return op_.name(); }

  std::optional<PortType> TypeOf(const Port& port) const {
    if (port.form == nullptr) return PortType{port.arg, port.dtype};
    const NodeLayout& layout = layouts_.Of(*port.form, op_);
    if (is_source_) return layout.outputs.TypeAt(port);
    // If the node has too many or too few inputs, we cannot tell which input is which.
    if (layout.inputs.size() != port.form->input_count) return std::nullopt;
    return layout.inputs.TypeAt(port);
  }

  // "input 'x' takes float", "output 'y' is int32".
  std::string Describe(const PortType& type) const {
    const bool is_input = is_source_ == op().empty();
    return fmt::format("{} '{}' {} {}{}", is_input ? "input" : "output", type.arg,
                       is_source_ ? "is" : "takes", DtypeShortName(type.dtype),
                       type.is_ref ? "_ref" : "");
  }

  std::string Owner() const { return op().empty() ? "the function" : op(); }

 private:
  const pb::OpDef& op_;
  bool is_source_;
  LayoutCache& layouts_;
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

std::map<ModelFault, NodesBySite> JudgeEdges(const std::vector<Edge>& edges, const EdgeOps& ops,
                                             LayoutCache& layouts) {
  const EdgeEnd source(ops.from, true, layouts);
  const EdgeEnd reader(ops.to, false, layouts);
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

bool CallChecker::HasOnlyFixedTensors(const ArgList& args) {
  const auto [slot, is_new] = has_only_fixed_tensors_.try_emplace(&args);
  if (is_new) slot->second = std::ranges::all_of(args, IsFixedTensor);
  return slot->second;
}

std::optional<ModelFault> CallChecker::FindFault(const pb::NodeDef& node) {
  const pb::AttrValue* callee = IsPartitionedCall(node) ? FindNodeAttr(node, "f") : nullptr;
  const auto function = graph_.functions.find(callee == nullptr ? "" : callee->func().name());
  if (callee == nullptr || function == graph_.functions.end()) return std::nullopt;
  const pb::OpDef& signature = function->second;
  for (const auto& [attr, args] :
       {std::pair{"Tin", &signature.input_arg()}, {"Tout", &signature.output_arg()}}) {
    const pb::AttrValue* given = FindNodeAttr(node, attr);
    if (given == nullptr || !given->placeholder().empty() ||
        std::ranges::equal(DtypesIn(*given), *args, {}, {}, &pb::ArgDef::type) ||
        !HasOnlyFixedTensors(*args)) {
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
