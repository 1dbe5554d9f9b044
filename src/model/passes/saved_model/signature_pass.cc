#include "model/passes/saved_model/signature_pass.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/text.h"
#include "graph/node_def.h"
#include "graph/walk.h"
#include "model/model_rules.h"
#include "registry/dtype.h"

namespace opcompat {

const Rule kSignatureInvalid{
    .id = "signature-invalid",
    .severity = Severity::kError,
    .why =
        "A signature, the restore op or an initializer names a tensor that the graph does not "
        "have, or the outputs depend on a placeholder that is not among the inputs. Python also "
        "refuses "
        "an output that is a ref. An input that has another dtype than its placeholder is a "
        "warning.",
    .example = "A signature's output depends on the placeholder keras_learning_phase.",
    .fix = "Export the model again, with a signature that matches its graph.",
};

namespace {

std::string QuotedName(std::string_view name) {
  return fmt::format("'{}'", Abbreviate(name, kLongestName));
}

class SignaturePass : public Pass {
 public:
  explicit SignaturePass(const PassContext& context) : context_(context), graph_(context.graph()) {
    if (context.model.IsSavedModel()) {
      CheckNamed(graph_.restore_op, "the restore op");
      CheckNamed(graph_.restore_path, "the restore op's input");
      for (const NamedNode& node : graph_.initializers) CheckNamed(node, "the initializer");
    }
    for (const Signature& signature : graph_.signatures) {
      for (const SignatureTensor& input : signature.inputs) CheckTensor(signature, input);
      for (const SignatureTensor& output : signature.outputs) CheckTensor(signature, output);
      CheckInputDtypes(signature);
      if (!context.model.IsSavedModel() || !graph_.objects.nodes().empty()) continue;
      for (const SignatureTensor& output : signature.outputs) {
        if (output.node == kNowhere) continue;
        fetched_.try_emplace({graph_.main().nodes[output.node].form, output.index}, &signature);
      }
    }
    NodeWalker walker(graph_.main());
    for (const auto& group : SignaturesByInputs(graph_)) CheckPlaceholders(group, walker);
  }

  void Run(const Target& target, FaultSink& faults) override {
    faults.Add(fixed_faults_);
    for (const auto& [form, read] : last_outputs_) {
      const pb::OpDef* op = context_.SignatureOf(form->node.op(), target);
      if (op == nullptr) continue;
      const auto count = context_.layouts.Of(*form, *op).outputs.size();
      if (count && read.second->index >= *count)
        faults.Add(NoSuchTensor(*read.first, *read.second));
    }
    for (const auto& [port, signature] : fetched_) {
      const auto [form, index] = port;
      const pb::OpDef* op = context_.SignatureOf(form->node.op(), target);
      if (op == nullptr) continue;
      const auto type = context_.layouts.Of(*form, *op).outputs.TypeAt({.index = index});
      if (type && type->is_ref) faults.Add(RefOutput(*signature));
    }
  }

 private:
  static ModelFault Invalid(const Signature& signature, const std::string& problem) {
    return {.rule = &kSignatureInvalid,
            .subject = signature.name,
            .problem = fmt::format("signature {} {}", QuotedName(signature.name), problem),
            .stage = Stage::kRun,
            .cause = "signature " + QuotedName(signature.name),
            .depends_on_ops = false,
            .is_broken_model = true};
  }

  static ModelFault NoSuchTensor(const Signature& signature, const SignatureTensor& tensor) {
    return Invalid(signature,
                   fmt::format("names {}, which does not exist,", QuotedName(tensor.info.name())));
  }

  // Python turns each signature of TensorFlow 1 into a function, and a function cannot return a
  // ref.
  static ModelFault RefOutput(const Signature& signature) {
    ModelFault fault = Invalid(signature, "returns a reference to a variable, which is refused");
    fault.stage = Stage::kLoading;
    fault.loaders = {Loader::kPython};
    fault.workaround = "load the model in a session, or wrap the output in tf.identity";
    return fault;
  }

  void CheckNamed(const NamedNode& node, std::string_view role) {
    if (node.name.empty() || node.node != kNowhere) return;
    const ModelFault fault{
        .rule = &kSignatureInvalid,
        .problem = fmt::format("{}, {}, does not exist", role, QuotedName(node.name)),
        .stage = Stage::kRun,
        .cause = fmt::format("{}, which is missing", role),
        .depends_on_ops = false,
        .is_broken_model = true};
    fixed_faults_[fault][{.purpose = Purpose::kRestore}];
  }

  void CheckTensor(const Signature& signature, const SignatureTensor& tensor) {
    if (tensor.node == kNowhere) {
      fixed_faults_[NoSuchTensor(signature, tensor)][{}];
      return;
    }
    auto& last = last_outputs_[graph_.main().nodes[tensor.node].form];
    if (last.second == nullptr || tensor.index > last.second->index) last = {&signature, &tensor};
  }

  void Add(const ModelFault& fault, int node) {
    fixed_faults_[fault][{}].Add(context_.index.TallyOf(0, node));
  }

  void CheckInputDtypes(const Signature& signature) {
    for (const SignatureTensor& input : signature.inputs) {
      if (input.node == kNowhere || input.info.dtype() == pb::DT_INVALID) continue;
      const Node& node = graph_.main().nodes[input.node];
      const pb::AttrValue* dtype = FindNodeAttr(node.form->node, "dtype");
      if (node.op() != "Placeholder" || dtype == nullptr || dtype->type() == input.info.dtype()) {
        continue;
      }
      ModelFault fault = Invalid(signature, fmt::format("feeds {} to a placeholder that takes {}",
                                                        DtypeShortName(input.info.dtype()),
                                                        DtypeShortName(dtype->type())));
      // It fails only for a caller that goes by the signature.
      fault.stage = Stage::kRisk;
      Add(fault, input.node);
    }
  }

  std::vector<int> UnfedPlaceholders(std::span<const Signature* const> signatures,
                                     NodeWalker& walker) const {
    std::vector<int> nodes = walker.NeedsOf(signatures);
    std::erase_if(nodes, [&](int node) { return graph_.main().nodes[node].op() != "Placeholder"; });
    return nodes;
  }

  void CheckPlaceholders(std::span<const Signature* const> group, NodeWalker& walker) {
    // An input that names no node has been reported, and was probably meant for the placeholder.
    if (std::ranges::count(group.front()->inputs, kNowhere, &SignatureTensor::node) > 0 ||
        UnfedPlaceholders(group, walker).empty()) {
      return;
    }
    for (const Signature* signature : group) {
      for (const int node : UnfedPlaceholders({&signature, 1}, walker)) {
        if (graph_.main().nodes[node].controls.empty()) {
          Add(Invalid(*signature, "needs a placeholder that it does not feed"), node);
          continue;
        }
        // A session gets by as long as the branch is not taken. Python refuses the signature.
        ModelFault fault =
            Invalid(*signature, "has a placeholder in a branch, and does not feed it");
        fault.loaders = {Loader::kPython};
        Add(fault, node);
      }
    }
  }

  const PassContext& context_;
  const Graph& graph_;
  FaultsBySite fixed_faults_;
  // For each form, the highest output that a signature names. Whether it exists depends on the op.
  std::map<const NodeForm*, std::pair<const Signature*, const SignatureTensor*>> last_outputs_;
  // The outputs that the signatures of TensorFlow 1 fetch, each with the first that does.
  std::map<std::pair<const NodeForm*, int>, const Signature*> fetched_;
};

}  // namespace

std::unique_ptr<Pass> MakeSignaturePass(const PassContext& context) {
  return std::make_unique<SignaturePass>(context);
}

}  // namespace opcompat
