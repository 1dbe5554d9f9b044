#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "model/index/graph_shapes.h"
#include "model/index/sites.h"
#include "model/producer.h"
#include "registry/op_node.h"

namespace opcompat {

// Why a target does not take a node.
struct Misfit {
  enum class Kind {
    // It lacks the op or all its kernels, or no longer accepts it.
    kOp,
    // It lacks the attr, or refuses its value.
    kAttr,
    // It refuses the dtype in `attr`.
    kDtype,
    // Its kernel refuses the node's layout, shapes or constants.
    kFeature,
  };
  Kind kind = Kind::kOp;
  std::string attr{};
  // False if it is only not known that the target takes the node.
  bool is_certain = true;
};

// The defaults that a node was written with.
struct WrittenDefaults {
  // Returns null for an attr that has none.
  std::function<const pb::AttrValue*(const std::string& attr)> of{};
  // The op as its writer declared it, if that is known.
  const pb::OpDef* op = nullptr;
};

// The op's name and the producer must outlive the result.
WrittenDefaults DefaultsOf(const std::string& op, Producer& producer);

// Changes to a node's attrs that leave its meaning as it is.
struct AttrChanges {
  // Attrs that a target lacks. The first are at their defaults, and the others never affect
  // results.
  std::vector<std::string> defaults{}, inert{};
  // Attrs that the node leaves at a default which is not the target's.
  AttrMap spelled_out{};

  bool empty() const { return defaults.empty() && inert.empty() && spelled_out.empty(); }
};

// What the nodes of one form need before the targets take them.
struct FormFit {
  AttrChanges attrs{};
  // What remains after those changes.
  std::optional<Misfit> misfit{};
};

// Whom a model is converted for. What this points to must outlive the conversion.
struct ConversionGoal {
  std::vector<const Target*> targets{};
  // The ops of a converter's list, or null.
  const std::set<std::string>* listed = nullptr;
};

ConversionGoal GoalOf(const std::vector<Target>& targets);

// Says which nodes all the targets of a conversion take. A node must run on the CPU, unless the
// target has a GPU.
class Destination {
 public:
  // From 2.5 on, TensorFlow ignores an attr that it does not know.
  enum class IgnoredAttrs { kKeep, kDrop };

  // With no goal, every node is taken. `producer` is the graph's GraphDef version, which decides
  // whether it may still use a deprecated op.
  Destination(ConversionGoal goal, int producer) : goal_(std::move(goal)), producer_(producer) {}

  const std::vector<const Target*>& targets() const { return goal_.targets; }
  bool has_list() const { return goal_.listed != nullptr; }
  // True unless there is a list, and the op is one that a converter would miss in it.
  bool IsListed(std::string_view op) const;

  // The node's attrs must be sorted by name.
  FormFit FitOf(const pb::NodeDef& node, const Site& site, const WrittenDefaults& defaults,
                IgnoredAttrs ignored) const;

  // These two are for the limits of kernels, which depend on more than a node's form.
  bool HasKernelLimits(std::string_view op) const;
  std::optional<Misfit> FindExceededLimit(const ShapedNode& node, const Site& site) const;

 private:
  ConversionGoal goal_;
  int producer_;
};

}  // namespace opcompat
