#include "model/passes/saved_model/object_pass.h"

#include <fmt/format.h>

#include <set>
#include <string>

#include "model/limits/newer_fields.h"
#include "model/model_rules.h"

namespace opcompat {

const Rule kObjectUnknown{
    .id = "object-unknown",
    .severity = Severity::kError,
    .why =
        "tf.saved_model.load rebuilds every saved object, and stops at a kind of object or "
        "argument that its release "
        "does not know, or at an optimizer whose class it lacks. The other loaders do not read the "
        "objects.",
    .example = "A custom gradient was saved with a captured_tensor, which 2.4 does not know.",
    .fix = "Upgrade the runtime, or load the model in a session.",
};

namespace {

class ObjectPass : public Pass {
 public:
  explicit ObjectPass(const PassContext& context)
      : values_(FindNewerSavedValues(context.model, context.graph())) {
    if (!context.model.IsSavedModel()) return;
    for (const pb::SavedObject& object : context.graph().objects.nodes()) {
      const auto* kind = pb::SavedObject::descriptor()->FindFieldByNumber(object.kind_case());
      kinds_.emplace(kind == nullptr ? kOtherKind : kind->name());
      if (!object.slot_variables().empty()) optimizers_.insert(object.user_object().identifier());
    }
  }

  void Run(const Target& target, FaultSink& faults) override {
    if (target.release == nullptr || kinds_.empty()) return;
    const Fact<std::set<std::string>>& known = target.release->behaviour.saved_object_kinds;
    if (known.Is({}) == Support::kYes) {
      return faults.Add(
          Unknown("objects", "there is no Python loader for saved objects", "saved objects"));
    }
    AddOptimizerFaults(*target.release, faults);
    AddValueFaults(*target.release, faults);
    if (known.values.empty() || known.values.front().empty()) {
      ModelFault fault = Unknown("objects", "the saved objects are unchecked", "");
      fault.stage = Stage::kUnchecked;
      return faults.Add(fault);
    }
    for (const std::string& kind : kinds_) {
      const Support support = known.Contains(kind);
      if (support == Support::kYes) continue;
      const std::string what = fmt::format("a saved object of the kind '{}'", kind);
      ModelFault fault = Unknown(kind, what + " is unknown to Python's loader", what);
      if (support == Support::kUnknown) {
        fault.problem = what + " may be unknown to Python's loader";
        fault.stage = Stage::kUnchecked;
      }
      faults.Add(fault);
    }
  }

 private:
  // A kind that is newer than our schema.
  static constexpr const char* kOtherKind = "other";

  static ModelFault Unknown(const std::string& kind, const std::string& problem,
                            const std::string& cause) {
    return {.rule = &kObjectUnknown,
            .subject = kind,
            .problem = problem,
            .stage = Stage::kLoading,
            .loaders = {Loader::kPython},
            .cause = cause,
            .workaround = "load the model in a session",
            .depends_on_ops = false};
  }

  // The loader adds an optimizer's slot variables by calling its class, which only Keras 2 has.
  void AddOptimizerFaults(const Release& release, FaultSink& faults) const {
    constexpr VersionNumber kFirstWithKeras3{2, 16};
    if (optimizers_.contains("optimizer") && release.number >= kFirstWithKeras3) {
      ModelFault fault =
          Unknown("optimizer", "a Keras 2 optimizer cannot be rebuilt without tf_keras",
                  "a saved Keras 2 optimizer");
      fault.workaround = "install tf_keras, or save the model with include_optimizer=False";
      faults.Add(fault);
    }
    if (optimizers_.contains("_generic_user_object")) {
      ModelFault fault =
          Unknown("slot_variables", "an optimizer that is not Keras's cannot be rebuilt",
                  "a saved optimizer");
      fault.workaround = "save the model without its optimizer";
      fault.is_broken_model = true;
      faults.Add(fault);
    }
  }

  void AddValueFaults(const Release& release, FaultSink& faults) const {
    for (const NewerField& value : values_) {
      const Support is_known = value.IsKnownTo(release.number);
      if (is_known == Support::kYes) continue;
      const std::string what = fmt::format("a saved function's {}", value.name);
      const bool is_certain = is_known == Support::kNo;
      ModelFault fault = Unknown(
          std::string(value.name),
          fmt::format("{} {} unknown to Python's loader", what, is_certain ? "is" : "may be"),
          what);
      if (!is_certain) fault.stage = Stage::kUnchecked;
      faults.Add(fault);
    }
  }

  std::vector<NewerField> values_;
  std::set<std::string> kinds_;
  // The identifiers of the objects that have slot variables.
  std::set<std::string> optimizers_;
};

}  // namespace

std::unique_ptr<Pass> MakeObjectPass(const PassContext& context) {
  return std::make_unique<ObjectPass>(context);
}

}  // namespace opcompat
