#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "verify/job.h"

namespace opcompat::weak {

// What the weaker check learnt about one dtype.
struct Evidence {
  // A call that the op accepts in this dtype.
  std::optional<OpCall> sample{};
  JobResult result{};
  // What it was compared with.
  std::vector<std::string> standards{};
  // Why that says nothing, or why it was not.
  std::string doubt{};
};
using EvidenceByDtype = std::map<pb::DataType, Evidence>;

// Tries each plain dtype of the type attr `attr` that has a kernel, whichever are selected, since
// they are one another's standard. `attr` is "" for an op whose inputs have fixed dtypes.
EvidenceByDtype Inquire(const pb::OpDef& op, const std::string& attr, Backend& backend,
                        const VerifyOptions& options);

}  // namespace opcompat::weak
