#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "convert/plan/node_change.h"

namespace opcompat {

// Writes the nodes that replace those of one body.
//
// The old node's name goes to a node that has its outputs in the same order, so that whatever
// refers to the name keeps working. That is the replacement's last node if it fits, and otherwise
// an Identity, an IdentityN or a NoOp. The new nodes wait for all that the old one waited for.
class ReplacementWriter {
 public:
  ReplacementWriter(const Body& body, const BodyPlan& plan);

  std::vector<pb::NodeDef> NodesFor(const Node& node, const NodeChange& change);

  // Returns the name of a tensor after the plan is carried out. In a function, it has the name of
  // the op's arg, which a replacement may change.
  std::string TextOf(const TensorSource& source) const;

 private:
  std::string OutputOf(std::string_view name, const OpNode& node, int index) const;
  std::string NewName(const Node& node, std::string_view op);
  std::vector<std::string> ControlsForUnreadInputs(const Node& node,
                                                   const Subgraph& subgraph) const;
  std::vector<pb::NodeDef> GateFor(const Node& node, const NodeChange& change);
  void AddControls(const Node& node, const NodeChange& change, std::vector<pb::NodeDef>& added);

  const Body& body_;
  const BodyPlan& plan_;
  bool has_frames_ = false;
  std::unordered_set<std::string_view> old_names_;
  std::unordered_set<std::string> new_names_;
  std::unordered_map<std::string, int> next_numbers_;
};

}  // namespace opcompat
