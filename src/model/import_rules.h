#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "proto/values.pb.h"
#include "registry/release.h"

// What importing a graph depends on besides the ops, from the tables in data/.
namespace opcompat {

enum class FunctionSupport {
  kRefused,
  // A graph may have functions, but no node may have one as its op.
  kNotCallable,
  kNotChecked,
  // Shape inference builds the body of each function that is called.
  kInstantiated,
};

struct ImportRules {
  FunctionSupport functions = FunctionSupport::kInstantiated;
  // Empty where any dtype may exist.
  std::set<pb::DataType> dtypes{};
};

// One for each of `releases`, which come oldest first.
std::vector<ImportRules> BundledImportRules(const std::vector<Release>& releases);

// Each op and attr where the op's shape function reads the attr.
using ShapeAttrs = std::set<std::pair<std::string, std::string>>;
const ShapeAttrs& BundledShapeAttrs();

}  // namespace opcompat
