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

// One thing that is wrong with a model. Its words are the same for every runtime that has the
// fault, so that reports can list it once.
struct ModelFault {
  const Rule* rule = nullptr;
  std::string op{};
  // The name of the attr, field or function, or "".
  std::string subject{};
  // The start of the message, to which the runtimes are appended: "attr 'axis' is missing" becomes
  // "attr 'axis' is missing in tf:2.15.0".
  std::string problem{};
  // A way to avoid the fault without changing the release, such as "cast to a dtype that has a
  // kernel". It may be empty.
  std::string workaround{};
  // If the fault is that the runtime has no op of some name, this is the name.
  std::string missing_op{};
  // True for an unknown attr whose value is the producer's default.
  bool is_at_default = false;
  // True if the fault makes shape inference fail on a function that contains the node.
  bool stops_instantiation = false;
  // True if the import accepts the node, even in the main graph, and only running it fails.
  bool passes_import = false;
  // False if no change to the ops can cause the fault or remove it.
  bool depends_on_ops = true;
  // True if the model itself is broken. Another release is then no remedy, even one that happens
  // not to notice.
  bool is_broken_model = false;

  auto Key() const { return std::tie(op, rule->id, subject, problem); }
  bool operator<(const ModelFault& other) const { return Key() < other.Key(); }
};

using NodesBySite = std::map<Site, NodeTally>;

// The dtypes that a node gives to its type attrs, as pairs of an attr's name and a dtype.
using DtypeChoice = std::vector<std::pair<std::string, pb::DataType>>;

// The result of checking all the nodes of one op against one signature of that op.
struct SignatureVerdict {
  std::map<ModelFault, NodesBySite> faults{};
  // The dtypes of the nodes whose attrs are valid. These remain to be checked against each
  // runtime's kernels.
  std::map<DtypeChoice, NodesBySite> dtypes{};
};

// `op` may also be the signature of one of the graph's functions.
SignatureVerdict JudgeNodes(const std::vector<Use>& uses, const pb::OpDef& op, const Graph& graph,
                            Producer& producer, LayoutCache& layouts);

ModelFault DtypeFault(const std::string& op, const std::string& attr, pb::DataType dtype);

}  // namespace opcompat
