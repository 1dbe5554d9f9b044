#include "model/passes/callback_pass.h"

#include <fmt/format.h>

#include "model/model_rules.h"

namespace opcompat {

const Rule kPythonCallback{
    .id = "python-callback",
    .severity = Severity::kError,
    .why =
        "The node holds only a token for a Python function of the process that saved the model. "
        "Any other process loads the model, and then cannot find the callback.",
    .example = "A signature uses tf.py_function or tf.numpy_function.",
    .fix = "Write the step with TensorFlow ops, or move it out of the model, and export again.",
};

std::unique_ptr<Pass> MakeCallbackPass(const PassContext& context) {
  FaultsBySite faults;
  for (const char* op : {"EagerPyFunc", "PyFunc", "PyFuncStateless"}) {
    const ModelFault fault{
        .rule = &kPythonCallback,
        .op = op,
        .problem = "calls a Python function that is not part of the model, and fails",
        .stage = Stage::kRun,
        .cause = fmt::format("a Python callback ({})", op),
        .depends_on_ops = false,
        .is_broken_model = true};
    for (const Use& use : context.index.UsesOf(op)) faults[fault][use.site].Add(use.nodes);
  }
  return std::make_unique<FixedFaults>(std::move(faults));
}

}  // namespace opcompat
