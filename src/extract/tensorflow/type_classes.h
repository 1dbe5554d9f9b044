#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "proto/values.pb.h"
#include "release/release.h"

namespace opcompat {

// A set of dtypes that TensorFlow names.
struct TypeClass {
  // Its name in an attr's spec, or "" if a spec cannot name it.
  std::string_view spec_name;
  // The function in types.h that returns it. The constant behind that has a "k" in front.
  std::string_view function;
  // An op whose attr T is declared as just this class in every release.
  std::string_view witness;
};

inline constexpr std::array<TypeClass, 5> kTypeClasses{{
    {"numbertype", "NumberTypes", "ApplyGradientDescent"},
    {"realnumbertype", "RealNumberTypes", "Less"},
    {"quantizedtype", "QuantizedTypes", "QuantizeV2"},
    {"", "RealAndQuantizedTypes", ""},
    {"", "AllTypes", ""},
}};

// The dtypes of each class, in order, by the name of its function.
using TypeClasses = std::map<std::string, std::vector<pb::DataType>, std::less<>>;

// What the names of dtypes mean in one build of TensorFlow.
struct BuildDtypes {
  TypeClasses classes{};
  // The dtypes that only a fork has, by their names in specs and by their C++ types.
  std::map<std::string, pb::DataType, std::less<>> fork_names{};
  // True if the build's types.proto was read, so that any other name is known to be no dtype.
  bool has_every_name = false;
};

// An attr whose allowed dtypes include a class.
struct TypeClassUse {
  std::string op{}, attr{}, function{};
};

// Derives the classes from the release's ops. Throws if it lacks a witness.
TypeClasses TypeClassesOf(const Release& release);

// Returns the dtype of a name such as DT_FLOAT, which is a stand-in if only a fork has it.
pb::DataType DtypeOfEnumName(std::string_view name);

// Lets specs call the dtype `enum_name` by its usual name, as posit16 for DT_POSIT16. Does nothing
// for a dtype of TensorFlow's own.
void AddForkDtype(std::string_view enum_name, BuildDtypes& dtypes);

}  // namespace opcompat
