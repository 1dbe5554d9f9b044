#pragma once

#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "model/model.h"
#include "model/port_types.h"
#include "model/producer.h"
#include "registry/finding.h"

namespace opcompat {

// One thing that is wrong, in words that are the same for every runtime that minds it.
struct ModelFault {
  const Rule* rule = nullptr;
  std::string op{};
  // The attr, field or function, or "".
  std::string subject{};
  // Reads on into the runtimes: "attr 'axis' is missing" in tf:2.15.0.
  std::string problem{};
  // An unknown attr that holds the producer's default.
  bool is_at_default = false;
  // It keeps shape inference from building a function that has the node.
  bool stops_instantiation = false;
  // It shows only when the node runs, wherever that is.
  bool passes_import = false;

  auto Key() const { return std::tie(op, rule->id, subject, problem); }
  bool operator<(const ModelFault& other) const { return Key() < other.Key(); }
};

using NodesBySite = std::map<Site, NodeTally>;

// The dtypes that a node has for its type attrs, by attr.
using DtypeChoice = std::vector<std::pair<std::string, pb::DataType>>;

// What one signature of an op says about all the nodes with that op.
struct SignatureVerdict {
  std::map<ModelFault, NodesBySite> faults{};
  // Of the nodes whose dtypes it allows.
  std::map<DtypeChoice, NodesBySite> dtypes{};
};

// `op` may be one of the graph's functions.
SignatureVerdict JudgeNodes(const std::vector<Use>& uses, const pb::OpDef& op, const Graph& graph,
                            Producer& producer, LayoutCache& layouts);

ModelFault DtypeFault(const std::string& op, const std::string& attr, pb::DataType dtype);

}  // namespace opcompat
