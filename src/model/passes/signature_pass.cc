#include "model/passes/signature_pass.h"

#include <fmt/format.h>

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
        "have, an input has another dtype than its placeholder, or the outputs depend on a "
        "placeholder that is not among the inputs.",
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
    NodeWalker walker(graph_.main());
    for (const Signature& signature : graph_.signatures) {
      for (const SignatureTensor& input : signature.inputs) CheckTensor(signature, input);
      for (const SignatureTensor& output : signature.outputs) CheckTensor(signature, output);
      CheckInputs(signature, walker);
    }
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

  void CheckInputs(const Signature& signature, NodeWalker& walker) {
    const auto add = [&](const ModelFault& fault, int node) {
      fixed_faults_[fault][{}].Add(context_.index.TallyOf(0, node));
    };
    bool are_found = true;
    for (const SignatureTensor& input : signature.inputs) {
      are_found = are_found && input.node != kNowhere;
      if (input.node == kNowhere || input.info.dtype() == pb::DT_INVALID) continue;
      const Node& node = graph_.main().nodes[input.node];
      const pb::AttrValue* dtype = FindNodeAttr(node.form->node, "dtype");
      if (node.op() != "Placeholder" || dtype == nullptr || dtype->type() == input.info.dtype()) {
        continue;
      }
      add(Invalid(signature,
                  fmt::format("feeds {} to a placeholder that takes {}",
                              DtypeShortName(input.info.dtype()), DtypeShortName(dtype->type()))),
          input.node);
    }
    // An input that names no node has been reported, and was probably meant for the placeholder.
    if (!are_found) return;
    for (const int node : walker.Needs(signature)) {
      const Node& needed = graph_.main().nodes[node];
      if (needed.op() != "Placeholder") continue;
      if (needed.controls.empty()) {
        add(Invalid(signature, "needs a placeholder that it does not feed"), node);
        continue;
      }
      // A session gets by as long as the branch is not taken. Python refuses the signature.
      ModelFault fault = Invalid(signature, "has a placeholder in a branch, and does not feed it");
      fault.loaders = {Loader::kPython};
      add(fault, node);
    }
  }

  const PassContext& context_;
  const Graph& graph_;
  FaultsBySite fixed_faults_;
  // For each form, the highest output that a signature names. Whether it exists depends on the op.
  std::map<const NodeForm*, std::pair<const Signature*, const SignatureTensor*>> last_outputs_;
};

}  // namespace

std::unique_ptr<Pass> MakeSignaturePass(const PassContext& context) {
  return std::make_unique<SignaturePass>(context);
}

}  // namespace opcompat
