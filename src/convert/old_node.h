#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "graph/graph.h"
#include "kernels/shapes/known_tensor.h"
#include "registry/op_node.h"

namespace opcompat {

// Thrown by a rewrite whose condition the graph does not prove. The message says which, as a clause
// such as "the rank of input 0 is unknown".
class Declined : public Error {
 public:
  using Error::Error;
};

// Throws Declined unless the condition holds. A rewrite that is not meant for the node at all gives
// no reason.
inline void DeclineUnless(bool condition, std::string_view otherwise = "") {
  if (!condition) throw Declined("{}", otherwise);
}

// A tensor that a rewrite can use: one of the model's, or an output of a new node.
struct Value {
  pb::DataType dtype = pb::DT_INVALID;
  KnownTensor known{};
  // Null for an output of a new node.
  const TensorSource* source = nullptr;
  // A position among the new nodes, and among all the outputs of that node.
  int node = kNowhere, index = 0;
};

using Values = std::vector<Value>;

// The node that a rewrite replaces. It remembers which attrs the rewrite has read, so that one
// which was overlooked can stop it.
class OldNode {
 public:
  OldNode(OpNode node, Values inputs) : node_(std::move(node)), inputs_(std::move(inputs)) {}

  const std::string& op() const { return node_.op->name(); }
  // Reading attrs through this does not count as reading them.
  const OpNode& node() const { return node_; }
  const Values& inputs() const { return inputs_; }
  const Value& in(std::size_t index) const { return inputs_.at(index); }

  bool Has(std::string_view attr) const { return node_.Find(attr) != nullptr; }
  const pb::AttrValue& Attr(std::string_view name) const;
  pb::DataType Type(std::string_view name) const { return Read(name).Type(name); }
  std::int64_t Int(std::string_view name) const { return Read(name).Int(name); }
  float Float(std::string_view name) const { return Read(name).Float(name); }
  bool Bool(std::string_view name) const { return Read(name).Bool(name); }
  // These two return nothing if the op has no such attr.
  std::string String(std::string_view name) const { return Read(name).String(name, ""); }
  std::vector<std::int64_t> Ints(std::string_view name) const { return Read(name).Ints(name); }

  // For an attr that cannot change what the rewrite must compute.
  void Ignore(std::string_view attr) const { Read(attr); }

  // Throws Declined if an attr that may change results is not at its default and was not read.
  void RequireAllAttrsRead() const;

 private:
  const OpNode& Read(std::string_view attr) const {
    read_.emplace(attr);
    return node_;
  }

  OpNode node_;
  Values inputs_;
  mutable std::set<std::string, std::less<>> read_;
};

}  // namespace opcompat
