#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "model/model.h"
#include "model/node.h"
#include "model/target.h"

namespace opcompat {

// What is known of the build that wrote a graph.
class Producer {
 public:
  // `named` has its ops if the user knows them, and may be null.
  Producer(const Graph& graph, const Target* named, Targets& targets)
      : graph_(graph), named_(named), targets_(targets) {}

  // The op as the graph's own list or the named producer has it, or null.
  const pb::OpDef* StatedOp(const std::string& op) const;
  // Returns an attr of the stated op, or null.
  const pb::AttrDef* StatedAttr(const std::string& op, const std::string& attr);

  // The stated op, or else that of the nearest release that has it. Null if none does.
  const pb::OpDef* LikelyOp(const std::string& op) const;

  // The stated default, or else that of the nearest release that has the attr. Null if it has none.
  const pb::AttrValue* DefaultOf(const std::string& op, const std::string& attr);

  bool IsDefault(const std::string& op, const pb::AttrEntry& attr);

  // "TensorFlow 2.9.1, by its own account", "probably tf:1.14.0 (GraphDef version 38)".
  std::string Describe() const;

 private:
  // From the graph's version upwards, then downwards.
  std::vector<const Release*> NearestReleases() const;
  const pb::AttrDef* FindAttrDef(const std::string& op, const std::string& attr);

  const Graph& graph_;
  const Target* named_;
  Targets& targets_;
  AttrFinder finder_;
  std::map<std::pair<std::string, std::string>, const pb::AttrDef*> attrs_;
};

}  // namespace opcompat
