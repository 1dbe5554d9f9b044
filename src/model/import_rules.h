#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "proto/values.pb.h"
#include "registry/release.h"

// The differences between releases that affect importing a graph, other than their ops. They are
// read from the tables in data/.
namespace opcompat {

enum class FunctionSupport {
  // A graph that has functions is refused.
  kRefused,
  // A graph may have functions, but no node may have one as its op.
  kNotCallable,
  // Nodes may call functions, and the import does not look inside them.
  kNotChecked,
  // Shape inference builds the body of each function that is called.
  kInstantiated,
};

struct ImportRules {
  FunctionSupport functions = FunctionSupport::kInstantiated;
  // The dtypes that the release has. Empty means that any dtype may exist.
  std::set<pb::DataType> dtypes{};
};

// Returns the rules for each of `releases`, which must be sorted oldest first.
std::vector<ImportRules> BundledImportRules(const std::vector<Release>& releases);

// The pairs of an op and an attr for which the op's shape function reads the attr.
using ShapeAttrs = std::set<std::pair<std::string, std::string>>;
const ShapeAttrs& BundledShapeAttrs();

}  // namespace opcompat
