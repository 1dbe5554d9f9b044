#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "verify/cross_dtype/guessed_inputs.h"
#include "verify/generated/job.h"

namespace opcompat::cross_dtype {

// What the cross-dtype check learnt about one dtype.
struct DtypeResult {
  // A call that the op accepts in this dtype.
  std::optional<OpCall> sample{};
  JobResult result{};
  // The dtypes that it was compared with.
  std::vector<std::string> compared_with{};
  // Why the comparison was skipped or proves nothing. It is ignored if the result has a verdict.
  std::string skip_reason{};
};
using ResultsByDtype = std::map<pb::DataType, DtypeResult>;

// The state of the check of one type attr of an op.
struct DtypeProbe {
  InputMaker inputs;
  ResultsByDtype dtypes{};
  bool is_elementwise = false;
  std::uint32_t seed = 0;
  Backend* backend = nullptr;
  // May be null.
  Backend* baseline = nullptr;
};

// Tries each plain dtype of the type attr `attr` that has a kernel, whichever are selected, since
// they are compared with one another. `attr` is "" for an op that has no type attr.
ResultsByDtype ProbeDtypes(const pb::OpDef& op, const std::string& attr, Backend& backend,
                           const VerifyOptions& options);

}  // namespace opcompat::cross_dtype
