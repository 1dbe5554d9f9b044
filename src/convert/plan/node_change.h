#pragma once

#include <memory>
#include <vector>

#include "convert/log.h"
#include "convert/node_builder.h"
#include "graph/edit.h"

namespace opcompat {

// What becomes of one node.
struct NodeChange {
  // Null if its attrs stay. It does not apply to a node that is replaced.
  const AttrChanges* attrs = nullptr;
  bool drops_demand = false, drops_pin = false;
  // Null unless the node is replaced.
  std::unique_ptr<Subgraph> replacement{};
  // For a node that is replaced, the arg of each of its outputs and the dtype of each input.
  std::vector<const pb::ArgDef*> old_outputs{};
  std::vector<pb::DataType> input_dtypes{};
};

// Returns which of all a node's outputs a TensorSource with that `arg` and `index` names.
int FlatIndexOf(const std::vector<const pb::ArgDef*>& outputs, std::string_view arg, int index);

// What becomes of the main graph, or of one function.
struct BodyPlan {
  // One for each node.
  std::vector<NodeChange> nodes{};
  ConversionLog log{};
};

// Everything that ApplyEdits takes.
struct FileEdits {
  std::vector<ModelEdit> edits{};
  std::vector<ModelAddition> additions{};

  bool empty() const { return edits.empty() && additions.empty(); }
  // Gives a field of `message` this content, however many times it occurs now.
  void Set(std::string_view message, int number, std::string content);
};

}  // namespace opcompat
