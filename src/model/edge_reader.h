#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "model/model.h"

namespace opcompat {

// Resolves each input of the main graph's nodes, or of one function's nodes, to the output that it
// names.
class EdgeReader {
 public:
  // For the main graph.
  EdgeReader() = default;
  explicit EdgeReader(const pb::OpDef& signature);

  // Returns true if the input can be a list of tensors. In a function, "node:output" means all the
  // tensors of that output, while "node:output:0" and "arg:0" mean one.
  bool StandsForList(const std::string& input) const;

  void AddNode(const pb::NodeDef& node, const std::shared_ptr<const NodeForm>& form,
               const NodeTally& tally);
  // Records that the function returns the tensor named `input` as its output `output`.
  void AddResult(const std::string& output, const std::string& input);

  // Returns the edges, whose sites are not set yet. Inputs that name no node or that stand for a
  // list are left out.
  std::vector<Edge> Finish() &&;

 private:
  struct Input {
    std::string name{};
    Edge edge{};
  };

  struct Source {
    std::shared_ptr<const NodeForm> form{};
    int line = 0;
  };

  // Fills in the source of the input's edge. Returns false if there is no such source.
  bool Connect(Input& input) const;

  // Empty for the main graph.
  std::string function_;
  std::unordered_set<std::string> list_args_;
  // The function's inputs and outputs that are one tensor of a fixed dtype.
  std::unordered_map<std::string, pb::DataType> args_, results_;
  std::unordered_map<std::string, Source> nodes_;
  std::vector<Input> inputs_;
};

}  // namespace opcompat
