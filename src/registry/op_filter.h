#pragma once

#include <string>
#include <vector>

#include "registry/registry.h"

namespace opcompat {

// The ops and dtypes that the user chose with --op and --dtype. An empty list selects everything.
struct OpFilter {
  // Names, or patterns with `*` and `?`.
  std::vector<std::string> ops{};
  // In any spelling: "DT_FLOAT", "float" or "float32".
  std::vector<std::string> dtypes{};

  // Throws, suggesting the nearest name, if a pattern matches no op of `registry` or a dtype is
  // unknown.
  void Validate(const Registry& registry) const;

  bool SelectsAll() const { return ops.empty() && dtypes.empty(); }
  bool SelectsOp(const std::string& name) const;
  bool SelectsDtype(pb::DataType dtype) const;
};

}  // namespace opcompat
