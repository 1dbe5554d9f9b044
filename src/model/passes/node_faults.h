#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "model/passes/devices.h"
#include "model/passes/pass.h"

namespace opcompat {

// The dtypes that a node gives to its type attrs, as pairs of an attr's name and a dtype.
using DtypeChoice = std::vector<std::pair<std::string, pb::DataType>>;

// All that decides whether a node has a kernel.
struct KernelRequest {
  DtypeChoice dtypes{};
  Pin pin = Pin::kNone;
  // True if it asks for a kernel by its label. Those are not checked.
  bool is_labelled = false;

  auto operator<=>(const KernelRequest&) const = default;
};

// The result of checking all the nodes of one op against one signature of that op.
struct SignatureVerdict {
  FaultsBySite faults{};
  // The nodes whose attrs are valid. These remain to be checked against each runtime's kernels.
  std::map<KernelRequest, NodesBySite> kernels{};
};

// `op` may also be the signature of one of the graph's functions.
SignatureVerdict JudgeNodes(const std::vector<Use>& uses, const pb::OpDef& op,
                            const PassContext& context);

ModelFault DtypeFault(const std::string& op, const std::string& attr, pb::DataType dtype);

}  // namespace opcompat
