#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "verify/generated/job.h"

namespace opcompat::cross_dtype {

// What the cross-dtype check learnt about one dtype.
struct DtypeResult {
  // A call that the op accepts in this dtype.
  std::optional<OpCall> sample{};
  JobResult result{};
  // What it was compared with.
  std::vector<std::string> compared_with{};
  // Why that says nothing, or why it was not.
  std::string skip_reason{};
};
using ResultsByDtype = std::map<pb::DataType, DtypeResult>;

// Tries each plain dtype of the type attr `attr` that has a kernel, whichever are selected, since
// they are compared with one another. `attr` is "" for an op whose inputs have fixed dtypes.
ResultsByDtype ProbeDtypes(const pb::OpDef& op, const std::string& attr, Backend& backend,
                           const VerifyOptions& options);

}  // namespace opcompat::cross_dtype
