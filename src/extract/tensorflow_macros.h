#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "extract/tokens.h"

// What we know of TensorFlow's headers, so that sources can be read without them.
namespace opcompat {

enum class Registration { kOp, kKernel };

inline constexpr std::string_view kOpShimMacro = "REGISTER_TF_OP_SHIM";

// The C API's functions that start a registration.
inline constexpr std::string_view kNewOpBuilder = "TF_NewOpDefinitionBuilder";
inline constexpr std::string_view kNewKernelBuilder = "TF_NewKernelBuilder";

// The macros and functions whose calls we read from the preprocessor's output.
const std::vector<std::string_view>& RegistrationMacros(Registration kind);

// One of those that TensorFlow expands into calls of its builders. We keep these unexpanded.
bool IsBuilderMacro(std::string_view name);

// Going by its name alone, a macro that makes such registrations.
bool SoundsLikeRegistration(std::string_view name, Registration kind);

// Whether `tokens` start like `.Input("x: T")`.
bool StartsWithSpecCall(Tokens tokens);

// Definitions of the other macros that registrations are commonly written with. TensorFlow's
// headers replace them where they are found.
std::string StandInMacros();

// What a helper such as GetPaddingAttrString returns.
std::optional<std::string_view> AttrHelperValue(std::string_view name);

// By the path in its #include: a header of TensorFlow itself; one of a library that it is built
// on, which has nothing that a registration needs.
bool IsTensorFlowHeader(std::string_view name);
bool IsSupportLibraryHeader(std::string_view name);

}  // namespace opcompat
