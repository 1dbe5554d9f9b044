#include "model/passes/edge_pass.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>

#include "graph/node_def.h"
#include "model/model_rules.h"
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

// The ops at the two ends of some edges. Null means an input or output of the enclosing function.
struct EdgeOps {
  const pb::OpDef* from = nullptr;
  const pb::OpDef* to = nullptr;
  // True to report a mismatch on the op that produces the tensor, rather than on the op that reads
  // it.
  bool blames_source = false;

  auto operator<=>(const EdgeOps&) const = default;
};

// One end of the edges between two ops.
class EdgeEnd {
 public:
  EdgeEnd(const pb::OpDef* op, bool is_source, LayoutCache& layouts)
      : op_(op == nullptr ? pb::OpDef::default_instance() : *op),
        is_source_(is_source),
        layouts_(layouts) {}

  const std::string& op() const { return op_.name(); }

  std::optional<PortType> TypeOf(const Port& port) const {
    if (port.form == nullptr) return PortType{std::string(port.arg), port.dtype};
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
          .subject = std::string(port.arg),
          .problem = fmt::format("output {} is read, but does not exist", output),
          .stage = Stage::kConstruction};
}

ModelFault Mismatch(const EdgeEnd& blamed, const PortType& own, const EdgeEnd& other,
                    const PortType& others) {
  return {.rule = &kEdgeMismatch,
          .op = blamed.op(),
          .subject = own.arg,
          .problem = fmt::format("{}, but {}'s {}", blamed.Describe(own), other.Owner(),
                                 other.Describe(others)),
          .stage = Stage::kConstruction};
}

// Freezing turns each variable into a Const, and leaves behind the nodes that need a variable.
bool LostItsVariable(const std::string& source, const PortType& given, const PortType& taken) {
  if (taken.dtype == pb::DT_RESOURCE && given.dtype != pb::DT_RESOURCE) return source == "Const";
  return taken.is_ref && !given.is_ref &&
         (source == "Const" || source == "Switch" || source == "Enter");
}

void BlameFreezing(const std::string& reader, ModelFault& fault) {
  const bool only_reads = reader == "ReadVariableOp" || reader.starts_with("ResourceGather") ||
                          reader == "Switch" || reader == "Enter";
  fault.cause = only_reads ? "a variable that was frozen while a node still reads it as one"
                           : "a graph that was frozen while training";
  fault.workaround = only_reads ? "freeze the graph again with convert_variables_to_constants_v2"
                                : "build the graph for inference (training=False), and freeze that";
  fault.explains_cause = true;
  fault.is_broken_model = true;
}

FaultsBySite JudgeEdges(const std::vector<Edge>& edges, const EdgeOps& ops, LayoutCache& layouts) {
  const EdgeEnd source(ops.from, true, layouts);
  const EdgeEnd reader(ops.to, false, layouts);
  FaultsBySite faults;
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
    ModelFault fault = ops.blames_source ? Mismatch(source, *given, reader, *taken)
                                         : Mismatch(reader, *taken, source, *given);
    if (LostItsVariable(source.op(), *given, *taken)) BlameFreezing(reader.op(), fault);
    add(fault);
  }
  return faults;
}

// Compares the dtypes that PartitionedCall nodes pass and expect with those of their functions.
FaultsBySite JudgeCalls(const GraphIndex& index, const char* op) {
  FaultsBySite faults;
  // Cached, since many nodes can call one function that has many args.
  std::map<const ArgList*, bool> has_only_fixed_tensors;
  for (const Use& use : index.UsesOf(op)) {
    const pb::AttrValue* callee = FindNodeAttr(use.form->node, "f");
    const Body* function =
        callee == nullptr ? nullptr : index.graph().FindFunction(callee->func().name());
    if (function == nullptr) continue;
    const pb::OpDef& signature = function->signature();
    for (const auto& [attr, args] :
         {std::pair{"Tin", &signature.input_arg()}, {"Tout", &signature.output_arg()}}) {
      const pb::AttrValue* given = FindNodeAttr(use.form->node, attr);
      if (given == nullptr || !given->placeholder().empty() ||
          std::ranges::equal(DtypesIn(*given), *args, {}, {}, &pb::ArgDef::type)) {
        continue;
      }
      const auto [is_fixed, is_new] = has_only_fixed_tensors.try_emplace(args);
      if (is_new) is_fixed->second = std::ranges::all_of(*args, IsFixedTensor);
      if (!is_fixed->second) continue;
      const ModelFault fault{
          .rule = &kEdgeMismatch,
          .op = op,
          .subject = attr,
          .problem = fmt::format("attr '{}' does not match the function that is called", attr),
          .stage = Stage::kRun};
      faults[fault][use.site].Add(use.nodes);
      break;
    }
  }
  return faults;
}

class EdgePass : public Pass {
 public:
  explicit EdgePass(const PassContext& context)
      : context_(context), fixed_faults_(JudgeCalls(context.index, "PartitionedCall")) {
    fixed_faults_.merge(JudgeCalls(context.index, "StatefulPartitionedCall"));
  }

  void Run(const Target& target, FaultSink& faults) override {
    faults.Add(fixed_faults_);
    for (const auto& [names, edges] : context_.index.edges()) {
      const std::optional<EdgeOps> ops = OpsNamed(names.first, names.second, target);
      if (!ops) continue;
      const auto [slot, is_new] = verdicts_.try_emplace(*ops);
      if (is_new) slot->second = JudgeEdges(edges, *ops, context_.layouts);
      if (slot->second.empty() || SetsUnknownAttr(names.first, target) ||
          SetsUnknownAttr(names.second, target)) {
        continue;
      }
      faults.Add(slot->second);
    }
  }

 private:
  // An attr that a dated release knows only by name may decide a dtype.
  bool SetsUnknownAttr(std::string_view op, const Target& target) const {
    const OpEntry* entry = target.FindOp(op);
    if (entry == nullptr || !entry->unknown) return false;
    for (const Use& use : context_.index.UsesOf(op)) {
      for (const std::string& attr : entry->unknown->attrs) {
        if (FindNodeAttr(use.form->node, attr) != nullptr) return true;
      }
    }
    return false;
  }

  std::optional<EdgeOps> OpsNamed(std::string_view from, std::string_view to,
                                  const Target& target) const {
    EdgeOps ops{context_.SignatureOf(from, target), context_.SignatureOf(to, target)};
    if (ops.from == nullptr && ops.to == nullptr) return std::nullopt;
    // A list of custom ops lacks the TensorFlow ops that they are connected to. Those are taken
    // from the producer, and a mismatch is blamed on the op that the list has.
    ops.blames_source = ops.to == nullptr;
    const std::string_view unlisted = ops.blames_source ? to : from;
    const pb::OpDef*& other = ops.blames_source ? ops.to : ops.from;
    if (other != nullptr || unlisted.empty()) return ops;
    if (target.release == nullptr) other = context_.producer.LikelyOp(std::string(unlisted));
    return other == nullptr ? std::nullopt : std::optional(ops);
  }

  const PassContext& context_;
  // The faults that no runtime's ops have a part in.
  FaultsBySite fixed_faults_;
  std::map<EdgeOps, FaultsBySite> verdicts_;
};

}  // namespace

std::unique_ptr<Pass> MakeEdgePass(const PassContext& context) {
  return std::make_unique<EdgePass>(context);
}

}  // namespace opcompat
