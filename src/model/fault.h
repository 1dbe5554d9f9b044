#pragma once

#include <string>
#include <string_view>
#include <tuple>

#include "model/loader.h"
#include "registry/finding.h"

namespace opcompat {

// The step at which TensorFlow meets a fault. Each loader takes other steps on other nodes, and
// effects.cc says which.
enum class Stage {
  // No step: we could not check this part of the model.
  kUnchecked,
  // No step fails, but the node may compute something else, or fail on some machines.
  kRisk,
  // Running the node.
  kRun,
  // Choosing a device for the node.
  kPlacement,
  // The op's shape function.
  kShapes,
  // Checking the node's attrs against its op.
  kValidation,
  // Working out the node's inputs and outputs, which building any graph or function needs.
  kConstruction,
  // Checks of the whole graph, such as its versions.
  kGraph,
  // The loader's work after it has the graph, such as reading the variables.
  kLoading,
};

// What a model needs besides TensorFlow's library and a CPU, least first.
enum class Need { kNothing, kFlexDelegate, kPython, kGpu, kOtherDevice };

// One thing that is wrong with a model. Its words are the same for every runtime that has the
// fault, so that reports can list it once.
struct ModelFault {
  const Rule* rule = nullptr;
  std::string op{};
  // The name of the attr, field or function, or "".
  std::string subject{};
  // The start of the message, to which the runtimes are appended: "attr 'axis' is missing" becomes
  // "attr 'axis' is missing in tf:2.15.0".
  std::string problem{};
  Stage stage = Stage::kValidation;
  // The loaders that can meet it at all.
  LoaderSet loaders = LoaderSet::All();
  // What the report's answer puts after "because of", if that is not simply the op.
  std::string cause{};
  // A way to avoid the fault without changing the release, such as "cast to a dtype that has a
  // kernel". It may be empty.
  std::string workaround{};
  // If the fault is that the runtime has no op of some name, this is the name.
  std::string missing_op{};
  // True for an unknown attr whose value is the producer's default.
  bool is_at_default = false;
  // True for an unknown attr without which the node fails, so that ignoring it is no help.
  bool is_needed_to_run = false;
  // If no device or loader was named, what the model needs in order not to have the fault.
  Need need = Need::kNothing;
  // True if `cause` says more than `problem`, so that the finding shows it too.
  bool explains_cause = false;
  // True if placement meets it, although that is not its stage.
  bool fails_placement = false;
  // False if no change to the ops can cause the fault or remove it.
  bool depends_on_ops = true;
  // True if the model itself is broken. Another release is then no remedy, even one that happens
  // not to notice.
  bool is_broken_model = false;

  // A fault with no rule comes before all others of its op.
  using SortKey =
      std::tuple<std::string_view, std::string_view, std::string_view, std::string_view>;
  SortKey Key() const { return {op, rule == nullptr ? "" : rule->id, subject, problem}; }
  bool operator<(const ModelFault& other) const { return Key() < other.Key(); }
};

}  // namespace opcompat
