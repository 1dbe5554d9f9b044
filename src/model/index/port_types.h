#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/index/graph_index.h"
#include "registry/op_def.h"
#include "registry/op_node.h"

namespace opcompat {

// The tensor at one input or output of a node. DT_INVALID means that the node has no tensor there.
struct PortType {
  std::string arg{};
  pb::DataType dtype = pb::DT_INVALID;
  bool is_ref = false;
};

// The input tensors or the output tensors of one node, indexed so that finding one of them does not
// walk over the others.
class ArgLayout {
 public:
  ArgLayout(const OpNode& node, const ArgList& args);

  // Returns the number of tensors, or nullopt if the length of a list is unknown.
  std::optional<std::int64_t> size() const;

  // Returns nullopt if an attr that decides the answer is missing, invalid or a placeholder.
  std::optional<PortType> TypeAt(const Port& port) const;

 private:
  struct Arg {
    const pb::ArgDef* def = nullptr;
    std::optional<std::int64_t> count{};
    // As OpNode::ArgDtypes returns them. Empty if they are unknown.
    std::vector<pb::DataType> dtypes{};

    std::optional<PortType> TypeAt(std::int64_t index) const;
  };

  std::vector<Arg> args_;
  std::map<std::string_view, std::size_t> positions_;
  // The flat index at which each arg starts, then the total. It stops at the first unknown length.
  std::vector<std::int64_t> starts_{0};
};

struct NodeLayout {
  ArgLayout inputs, outputs;
};

// Computes the layouts of nodes. Nodes of one op share a layout if they agree on the attrs that the
// op's args refer to. The forms and the ops must outlive the cache.
class LayoutCache {
 public:
  const NodeLayout& Of(const NodeForm& form, const pb::OpDef& op);

 private:
  struct OpLayouts {
    explicit OpLayouts(const pb::OpDef& op);

    // The value is null for an attr that the op does not declare.
    std::map<std::string_view, const pb::AttrDef*> attrs_of_args;
    // The key is the serialized values that a node gives to those attrs.
    std::unordered_map<std::string, NodeLayout> by_values;
    std::unordered_map<const NodeForm*, const NodeLayout*> by_form;
  };

  std::unordered_map<const pb::OpDef*, OpLayouts> ops_;
};

}  // namespace opcompat
