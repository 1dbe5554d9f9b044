#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "graph/graph.h"
#include "graph/node_def.h"
#include "model/target.h"

namespace opcompat {

// Like AttrValuesEqual, but knows that an empty list can be written as no value at all.
bool IsAtDefault(const pb::AttrValue& value, const pb::AttrValue& default_value);

// What is known about the TensorFlow build that wrote a graph.
class Producer {
 public:
  // `named` has the build's ops. It is null if the user did not name them.
  Producer(const Graph& graph, const Target* named, Targets& targets)
      : graph_(graph), named_(named), targets_(targets) {}

  // Returns the op from the graph's own op list or from the named producer, or null.
  const pb::OpDef* DeclaredOp(const std::string& op) const;
  // Returns an attr of that op, or null.
  const pb::AttrDef* DeclaredAttr(const std::string& op, const std::string& attr);

  // Returns DeclaredOp, or else the op from the nearest release that has it, or null.
  const pb::OpDef* LikelyOp(const std::string& op) const;

  // Returns the attr's default in DeclaredOp, or else in the nearest release that has the attr, or
  // null.
  const pb::AttrValue* DefaultOf(const std::string& op, const std::string& attr);

  bool IsDefault(const std::string& op, const pb::AttrEntry& attr);

 private:
  // Returns the releases at or above the graph's version, oldest first, and then the older ones,
  // newest first.
  std::vector<const Release*> NearestReleases() const;
  const pb::AttrDef* FindAttrDef(const std::string& op, const std::string& attr);

  const Graph& graph_;
  const Target* named_;
  Targets& targets_;
  AttrFinder finder_;
  std::map<std::pair<std::string, std::string>, const pb::AttrDef*> attrs_;
};

}  // namespace opcompat
