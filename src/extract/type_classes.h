#pragma once

#include <map>
#include <string>
#include <vector>

#include "proto/values.pb.h"
#include "registry/registry.h"

namespace opcompat {

// The dtypes that `numbertype` and its kin stand for, in order, by name. A dtype that only a fork
// has is here too, alone, under a name like DT_POSIT16.
using TypeClasses = std::map<std::string, std::vector<pb::DataType>, std::less<>>;

// Reads them off ops that every TensorFlow release registers with one class. Throws if one is gone.
TypeClasses TypeClassesOf(const Registry& release);

// Adds each of the -D `defines` that is a bare DT_NAME which we do not know.
void AddForkDtypes(const std::vector<std::string>& defines, TypeClasses& classes);

}  // namespace opcompat
