#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "model/model.h"

namespace opcompat {

// Joins the inputs of a graph's nodes, or of one function's, to the outputs that they name.
class EdgeReader {
 public:
  // For the graph itself.
  EdgeReader() = default;
  explicit EdgeReader(const pb::OpDef& signature);

  // In a function, "node:output" is a whole output, while "node:output:0" and "arg:0" are one
  // tensor.
  bool StandsForList(const std::string& input) const;

  void AddNode(const pb::NodeDef& node, const std::shared_ptr<const NodeForm>& form,
               const NodeTally& tally);
  // The function returns the tensor named `input` as its output `output`.
  void AddResult(const std::string& output, const std::string& input);

  // Leaves out inputs that name nothing here or stand for a list. The edges have no site yet.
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

  // Gives whether the input's source was found.
  bool Connect(Input& input) const;

  // Empty for the graph itself.
  std::string function_;
  std::unordered_set<std::string> list_args_;
  // The function's inputs and outputs that are one tensor of a fixed dtype.
  std::unordered_map<std::string, pb::DataType> args_, results_;
  std::unordered_map<std::string, Source> nodes_;
  std::vector<Input> inputs_;
};

}  // namespace opcompat
