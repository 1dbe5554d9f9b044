#include "lite/flex_judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "lite/lite_needs.h"
#include "lite/lite_verdict.h"
#include "model/model_rules.h"
#include "pbtxt/text_writer.h"
#include "registry/kernel_rules.h"

namespace opcompat {
namespace {

// The other rules are about edges, functions and state, which the graph of Flex nodes lacks.
bool AppliesToFlexNodes(const Rule* rule) {
  static constexpr std::array kRules{&kUnknownOp,       &kUnknownAttr,       &kMissingAttr,
                                     &kDtypeNotAllowed, &kAttrValue,         &kInputCount,
                                     &kKernelMissing,   &kCpuKernelLimit,    &kKernelUnchecked,
                                     &kPythonCallback,  &kCallModuleVersion, &kCallModulePlatform,
                                     &kOpUnchecked};
  return std::ranges::count(kRules, rule) > 0;
}

pb::AttrValue& NewFlexAttr(pb::NodeDef& node, const char* name) {
  pb::AttrEntry& attr = *node.add_attr();
  attr.set_key(name);
  return *attr.mutable_value();
}

// Small constants, such as paddings and axes, decide whether a kernel's limits apply.
void AddFlexInput(const LiteTensor& tensor, const std::string& name, pb::GraphDef& graph) {
  constexpr std::size_t kLargestFlexConstant = 256;
  const LiteType* type = FindLiteType(tensor.type);
  const pb::DataType dtype = type == nullptr ? pb::DT_FLOAT : type->dtype;
  const bool is_small = (dtype == pb::DT_INT32 || dtype == pb::DT_INT64) && !tensor.data.empty() &&
                        tensor.data.size() <= kLargestFlexConstant;
  pb::TensorShapeProto shape;
  for (const int size : tensor.shape) shape.add_dim()->set_size(std::max(size, -1));
  pb::NodeDef& node = *graph.add_node();
  node.set_name(name);
  node.set_op(is_small ? "Const" : "Placeholder");
  NewFlexAttr(node, "dtype").set_type(dtype);
  if (is_small) {
    pb::TensorProto& value = *NewFlexAttr(node, "value").mutable_tensor();
    value.set_dtype(dtype);
    *value.mutable_tensor_shape() = shape;
    value.set_tensor_content(std::string(tensor.data));
  } else if (!tensor.shape.empty()) {
    *NewFlexAttr(node, "shape").mutable_shape() = shape;
  }
}

}  // namespace

FlexJudge::FlexJudge(const LiteModel& model, Targets& targets) : lite_(model) {
  pb::GraphDef graph;
  for (const LiteSubgraph& subgraph : model.subgraphs) {
    std::map<int, std::string> inputs;
    for (const LiteNode& node : subgraph.nodes) {
      if (node.flex_node < 0 || !subgraph.CanRun()) continue;
      pb::NodeDef def;
      def.set_name(fmt::format("flex{}", node.flex_node));
      def.set_op(model.flex_nodes[node.flex_node].op());
      *def.mutable_attr() = model.flex_nodes[node.flex_node].attr();
      for (const int input : node.inputs) {
        const auto [slot, is_new] =
            inputs.try_emplace(input, fmt::format("input{}", graph.node_size()));
        if (is_new) AddFlexInput(subgraph.tensors[input], slot->second, graph);
        def.add_input(slot->second);
      }
      originals_[def.name()] = TallyOfLiteNode(model, subgraph, node);
      *graph.add_node() = std::move(def);
    }
  }
  if (originals_.empty()) return;
  graph_ = ReadModel(
      {.path = model.label, .kind = &pb::GraphDef::default_instance(), .bytes = ToBinary(graph)});
  // A file does not record the defaults of its converter's ops, and defaults seldom change.
  producer_ = targets.Load(targets.NewestMeasured().label);
  judge_.emplace(graph_, &producer_, targets);
}

bool FlexJudge::ChoosesType(const ModelFault& fault) const {
  return std::ranges::any_of(lite_.flex_nodes, [&](const pb::NodeDef& node) {
    return node.op() == fault.op &&
           std::ranges::any_of(node.attr(), [&](const pb::AttrEntry& attr) {
             return attr.key() == fault.subject &&
                    attr.value().value_case() == pb::AttrValue::kType;
           });
  });
}

void FlexJudge::AddFaults(const Target& target, ModelVerdict& verdict) {
  if (!judge_) return;
  Target& tensorflow = asked_.emplace_back(target);
  tensorflow.is_lite = false;
  tensorflow.loader = Loader::kServing;
  tensorflow.device = Device::kCpu;
  for (const auto& [found, impact] : judge_->Against(tensorflow).faults) {
    const auto original = originals_.find(impact.nodes.name);
    if (!AppliesToFlexNodes(found.rule) || original == originals_.end()) continue;
    ModelFault fault = found;
    // The ways around a fault in a graph, such as a GPU or stripping defaults, do not apply.
    fault.workaround =
        fault.rule == &kUnknownOp ? "" : "export the model without that use of the op";
    NodeTally nodes = original->second;
    nodes.count = impact.nodes.count;
    // The delegate looks at a node when tensors are allocated, so the file still opens. If it
    // ignores an attr that chooses a dtype, the tensors no longer have the types of the file.
    const bool fails = impact.Blocks() || (fault.rule == &kUnknownAttr && ChoosesType(fault));
    fault.is_needed_to_run = fault.is_needed_to_run || (fails && !impact.Blocks());
    AddLiteFault(fault, fails ? Effect::kStopsUse : impact.effect, nodes, verdict);
  }
  if (target.ListsCpuKernels()) return;
  AddLiteFault({.rule = &kKernelUnchecked,
                .problem = "the kernels of Flex ops are not known",
                .stage = Stage::kUnchecked},
               Effect::kUnchecked, {}, verdict);
}

}  // namespace opcompat
