#pragma once

#include <map>
#include <string>
#include <vector>

#include "proto/values.pb.h"
#include "registry/registry.h"

namespace opcompat {

// The dtypes that `numbertype` and its kin stand for, in order, by name.
using TypeClasses = std::map<std::string, std::vector<pb::DataType>, std::less<>>;

// Reads them off ops that every TensorFlow release registers with one class. Throws if one is gone.
TypeClasses TypeClassesOf(const Registry& release);

}  // namespace opcompat
