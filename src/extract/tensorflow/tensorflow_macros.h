#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "extract/text/tokens.h"

// Built-in knowledge of TensorFlow's headers, so that sources can be read without them.
namespace opcompat {

enum class Registration { kOp, kKernel };

inline constexpr std::string_view kOpShimMacro = "REGISTER_TF_OP_SHIM";

// The C API's functions that start a registration.
inline constexpr std::string_view kNewOpBuilder = "TF_NewOpDefinitionBuilder";
inline constexpr std::string_view kNewKernelBuilder = "TF_NewKernelBuilder";

// The macros and functions whose calls we read from the preprocessor's output.
const std::vector<std::string_view>& RegistrationMacros(Registration kind);

// Returns true for a registration macro that TensorFlow expands into builder calls. These macros
// are left unexpanded.
bool IsBuilderMacro(std::string_view name);

// Returns true if `name` looks like a macro that makes registrations of this kind.
bool SoundsLikeRegistration(std::string_view name, Registration kind);

// Whether `tokens` start like `.Input("x: T")`.
bool StartsWithSpecCall(Tokens tokens);

// Whether `tokens[index]` is the name in `->Register(` or `.Register(`.
bool IsRegisterCallAt(Tokens tokens, std::size_t index);

// A glob for the ops that one of TensorFlow's own functions registers through OpRegistry.
std::optional<std::string_view> OpsOfRegistrationBody(std::string_view function);

// Definitions of the other macros that registrations are commonly written with. TensorFlow's
// headers replace them where they are found.
std::string StandInMacros();

// What a helper such as GetPaddingAttrString returns.
std::optional<std::string_view> AttrHelperValue(std::string_view name);

// These classify the path in an #include. A support library is a dependency of TensorFlow, such as
// Abseil or Eigen, whose headers have nothing that a registration needs.
bool IsTensorFlowHeader(std::string_view name);
bool IsSupportLibraryHeader(std::string_view name);

}  // namespace opcompat
