#pragma once

#include <string_view>

#include "kernels/kernels.h"

// Which dtypes an op has a meaning for, and which of those we can run.
namespace opcompat::kernels {

// A set of DtypeKinds.
using Kinds = unsigned;
constexpr Kinds Only(DtypeKind kind) { return 1U << static_cast<int>(kind); }

inline constexpr Kinds kBools = Only(DtypeKind::kBool);
inline constexpr Kinds kIntegers = Only(DtypeKind::kSigned) | Only(DtypeKind::kUnsigned);
inline constexpr Kinds kFloats = Only(DtypeKind::kFloat);
inline constexpr Kinds kComplexes = Only(DtypeKind::kComplex);
inline constexpr Kinds kStrings = Only(DtypeKind::kString);
inline constexpr Kinds kFloat8s = Only(DtypeKind::kFloat8);
inline constexpr Kinds kQuantizeds = Only(DtypeKind::kQuantized);
inline constexpr Kinds kNarrowInts = Only(DtypeKind::kNarrowInt);
inline constexpr Kinds kHandles = Only(DtypeKind::kHandle);
inline constexpr Kinds kReals = kIntegers | kFloats;
inline constexpr Kinds kNumbers = kReals | kComplexes;
// Numbers that we move, cast and compare, but do no arithmetic on.
inline constexpr Kinds kCompact = kQuantizeds | kFloat8s | kNarrowInts;

struct Domain {
  Kinds runs = 0;
  // These have a meaning too, but no kernel.
  Kinds unimplemented = 0;
  // Ends the sentence "Sqrt is defined only on ...".
  std::string_view description{};
};

inline constexpr Domain kAnyValue{kNumbers | kCompact | kBools | kStrings, kHandles, "values"};
inline constexpr Domain kNumberOrBool{kNumbers | kCompact | kBools, 0, "numbers and bools"};
inline constexpr Domain kAnyNumber{kNumbers | kCompact, 0, "numbers"};
inline constexpr Domain kOrdered{kReals | kCompact | kBools, 0, "real numbers and bools"};
inline constexpr Domain kAnyReal{kReals | kCompact, 0, "real numbers"};
inline constexpr Domain kArithmetic{kNumbers, kCompact, "numbers"};
inline constexpr Domain kAddable{kNumbers | kStrings, kCompact, "numbers and strings"};
inline constexpr Domain kRealArithmetic{kReals, kCompact, "real numbers"};
inline constexpr Domain kFloatOrComplex{kFloats | kComplexes, kFloat8s,
                                        "floating-point and complex numbers"};
inline constexpr Domain kRealFloat{kFloats, kFloat8s, "real floating-point numbers"};
inline constexpr Domain kLogical{kBools, 0, "bools"};
inline constexpr Domain kTextual{kStrings, 0, "strings"};
inline constexpr Domain kIndex{kIntegers, kNarrowInts, "integers"};

// `subject` starts the reason if the dtype is outside the domain: an op's name, or an arg's.
DtypeSupport SupportIn(const Domain& domain, pb::DataType dtype, std::string_view subject);

}  // namespace opcompat::kernels
