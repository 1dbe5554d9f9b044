#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "convert/destination.h"
#include "convert/rewrite.h"

namespace opcompat {

struct NewNode {
  // Its attrs are those to write.
  OpNode node{};
  Values inputs{};
};

// The nodes that take the place of one node.
struct Subgraph {
  // Each comes after its inputs, and an output or an effect depends on it.
  std::vector<NewNode> nodes{};
  // They stand for the old node's outputs, of which the last may be missing.
  Values outputs{};
  // The rewrites that made it, outermost first.
  std::vector<const Rewrite*> rewrites{};
  Exactness exactness = Exactness::kExact;

  // Whether the last node has no outputs, and so is there for its effect.
  bool EndsInEffect() const { return !nodes.empty() && nodes.back().node.op->output_arg().empty(); }
};

// What a rewrite knows of the model around its node.
struct Surroundings {
  // Returns the signature that rewrites take an op to have, or null.
  std::function<const pb::OpDef*(std::string_view op)> find_op{};
  // Returns the node that makes a tensor of the model, and which of its outputs the tensor is.
  std::function<std::optional<std::pair<OldNode, int>>(const TensorSource&)> maker_of{};
  // Returns the node from which an input comes, through copies and calls, or null. Only its op
  // and its attrs are set.
  std::function<const pb::NodeDef*(int input)> origin_of{};
  Site site{};
  // The outputs from this one on are not read, and may be left out.
  std::size_t read_outputs = 0;
};

// Builds the replacement of one node. A new node that the destination does not take is rewritten
// in turn. If that fails, the method that adds it throws Declined, and so does the whole rewrite.
class NodeBuilder {
 public:
  NodeBuilder(const Destination& destination, const Surroundings& around)
      : destination_(destination), around_(around) {}

  // Applies the first of `rewrites` that does not decline. Throws Declined if all do.
  Subgraph Replace(const OldNode& node, const Misfit& misfit,
                   const std::vector<const Rewrite*>& rewrites) &&;

  // The methods below are for rewrites.

  // Why the current node is being rewritten.
  const Misfit& misfit() const { return *attempts_.back().misfit; }
  const Surroundings& around() const { return around_; }
  // Returns the node of the model that makes the tensor, if there is one, and the output's index.
  std::optional<std::pair<OldNode, int>> MakerOf(const Value& value) const;

  // Adds a node and returns its first output. The inputs give the dtypes and the length of a list.
  Value Add(std::string_view op, Values inputs, AttrMap attrs = {});
  // The same, but returns all the outputs.
  Values AddAll(std::string_view op, Values inputs, AttrMap attrs = {});
  // The same, with each attr of `model` that `op` has too and that `attrs` does not set.
  Values AddLike(const OldNode& model, std::string_view op, Values inputs, AttrMap attrs = {});

  Value Constant(Tensor value);
  // Declines if an integer dtype cannot hold the number.
  Value Scalar(pb::DataType dtype, long double number);
  Value Text(std::string text);
  // These two are int32.
  Value Int(std::int64_t number) { return Scalar(pb::DT_INT32, static_cast<long double>(number)); }
  Value Ints(const std::vector<std::int64_t>& numbers);

 private:
  struct Attempt {
    const Rewrite* rewrite;
    const OldNode* node;
    const Misfit* misfit;
  };

  const pb::OpDef& SignatureOf(std::string_view op) const;
  Values Place(OpNode node, Values inputs);
  Values Append(OpNode node, Values inputs, KnownTensors known);
  bool CanBeFolded(const OpNode& node, const Values& inputs, const KnownTensors& known) const;
  Values ApplyFirst(const OldNode& node, const Misfit& misfit,
                    const std::vector<const Rewrite*>& rewrites);
  Values Apply(const Rewrite& rewrite, const OldNode& node);
  bool IsBeingTried(const Rewrite& rewrite, const OldNode& node) const;

  const Destination& destination_;
  const Surroundings& around_;
  Subgraph subgraph_;
  // The rewrites that are running, outermost first.
  std::vector<Attempt> attempts_;
};

}  // namespace opcompat
