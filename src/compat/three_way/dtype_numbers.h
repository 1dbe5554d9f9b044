#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compat/three_way/merge_lists.h"
#include "proto/values.pb.h"
#include "registry/finding.h"

namespace opcompat {

struct NumberedDtype {
  // "DT_POSIT8".
  std::string name{};
  int number = 0;
  Location location{};
};

// The enum DataType of one side.
struct DtypeNumbers {
  // The types.proto or the release that they are from.
  std::string label{};
  std::vector<NumberedDtype> dtypes{};
};

// These dtypes and their refs, with the numbers that every release that has them gives them.
DtypeNumbers StandardDtypeNumbers(const std::string& label,
                                  const std::vector<pb::DataType>& dtypes);

struct DtypeComparison {
  // The fork's dtypes that the base lacks. With no base, those that no TensorFlow has.
  std::vector<NumberedDtype> own{};
  // The differences from the base.
  Findings changes{};
  // The differences from upstream, and from later releases.
  Findings clashes{};
};

// Ours is the fork and theirs is upstream. Only the fork must not be null. `first_release` names
// the first release that has a dtype.
DtypeComparison CompareDtypeNumbers(const Versions<const DtypeNumbers*>& sides,
                                    const std::function<std::string(pb::DataType)>& first_release);

}  // namespace opcompat
