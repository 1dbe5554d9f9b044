#include "model/passes/saved_model/python_pass.h"

#include <fmt/format.h>

#include "model/model_rules.h"

namespace opcompat {

const Rule kPythonCallback{
    .id = "python-callback",
    .severity = Severity::kError,
    .why =
        "The node holds only a token for a Python function of the process that saved the model, so "
        "it fails in any other process. Outside Python the op has no kernel, and a server refuses "
        "it in the main graph even if it never runs.",
    .example = "A signature uses tf.py_function or tf.numpy_function.",
    .fix = "Write the step with TensorFlow ops, or move it out of the model, and export again.",
};

namespace {

ModelFault RunningCallback(const char* op) {
  return {.rule = &kPythonCallback,
          .op = op,
          .problem = "calls a Python function that is not part of the model, and fails",
          .stage = Stage::kRun,
          .cause = fmt::format("a Python callback ({})", op),
          .depends_on_ops = false,
          .is_broken_model = true};
}

ModelFault IdleCallback(const char* op) {
  ModelFault fault = RunningCallback(op);
  fault.problem = "never runs, but has no kernel outside Python, and cannot be placed there";
  fault.stage = Stage::kPlacement;
  fault.loaders = {Loader::kSession, Loader::kServing};
  fault.workaround = "remove the nodes that no signature needs, and export again";
  return fault;
}

// To load a model of TensorFlow 1, Python gives every stateful node a shared name.
ModelFault SharedIterator() {
  return {.rule = &kAttrValue,
          .op = "OneShotIterator",
          .subject = "shared_name",
          .problem = "refuses the shared_name that Python's loader gives it",
          .stage = Stage::kRun,
          .loaders = {Loader::kPython},
          .cause = "a OneShotIterator",
          .workaround = "load the model in a session",
          .depends_on_ops = false,
          .is_broken_model = true};
}

// Turns a fault that shows only outside Python into a warning.
ModelFault AsNeedOfPython(ModelFault fault) {
  fault.stage = Stage::kRisk;
  fault.fails_placement = true;
  fault.need = Need::kPython;
  return fault;
}

class PythonPass : public Pass {
 public:
  explicit PythonPass(const PassContext& context) : index_(context.index) {
    for (const char* op : {"EagerPyFunc", "PyFunc", "PyFuncStateless"}) {
      for (const Use& use : index_.UsesOf(op)) {
        if (use.site.Runs()) {
          running_[RunningCallback(op)][use.site].Add(use.nodes);
        } else if (use.site.depth == Depth::kGraph) {
          idle_[IdleCallback(op)][use.site].Add(use.nodes);
        }
      }
    }
    if (context.model.IsSavedModel() && context.graph().objects.nodes().empty()) {
      for (const Use& use : index_.UsesOf("OneShotIterator")) {
        if (use.site.Runs()) running_[SharedIterator()][use.site].Add(use.nodes);
      }
    }
  }

  void Run(const Target& target, FaultSink& faults) override {
    faults.Add(running_);
    // The node pass reports the ops that such a target lacks.
    if (target.RunsWithoutPython()) return faults.Add(idle_);
    for (const auto& [fault, sites] : idle_) faults.Add(AsNeedOfPython(fault), sites);
    if (!target.is_release) return;
    for (const std::string& op : target.release->python_only_ops) {
      for (const Use& use : index_.UsesOf(op)) {
        faults.Add(AsNeedOfPython({.rule = &kUnknownOp,
                                   .op = op,
                                   .problem = "is registered only by the Python package",
                                   .loaders = {Loader::kSession, Loader::kServing},
                                   .is_broken_model = true}),
                   use.site, use.nodes);
      }
    }
  }

 private:
  const GraphIndex& index_;
  FaultsBySite running_, idle_;
};

}  // namespace

std::unique_ptr<Pass> MakePythonPass(const PassContext& context) {
  return std::make_unique<PythonPass>(context);
}

}  // namespace opcompat
