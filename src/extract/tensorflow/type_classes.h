#pragma once

#include <map>
#include <string>
#include <vector>

#include "proto/values.pb.h"
#include "registry/registry.h"

namespace opcompat {

// Maps the name of each type class, such as `numbertype`, to its dtypes in order. A fork-only dtype
// is stored as a class with one member, under its enum name, such as DT_POSIT16.
using TypeClasses = std::map<std::string, std::vector<pb::DataType>, std::less<>>;

// Derives the type classes from ops whose attr T is declared as exactly one class in every
// TensorFlow release. Throws if `release` lacks one of those ops.
TypeClasses TypeClassesOf(const Registry& release);

// Adds a fork-only dtype for each -D option that is an unknown DT_NAME with no value.
void AddForkDtypes(const std::vector<std::string>& defines, TypeClasses& classes);

}  // namespace opcompat
