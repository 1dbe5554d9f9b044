#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "extract/evaluate/call_chain.h"
#include "extract/evaluate/constants.h"

namespace opcompat {

// The functions of TensorFlow's C API for one kind of builder.
struct BuilderApi {
  // Each function that starts with this takes the builder as its first argument.
  std::string_view method_prefix;
  // The function that registers the builder, and the position of the builder among its arguments.
  std::string_view finish;
  std::size_t builder_argument;
};

inline constexpr BuilderApi kOpBuilderApi{"TF_OpDefinitionBuilder", "TF_RegisterOpDefinition", 0};
inline constexpr BuilderApi kKernelBuilderApi{"TF_KernelBuilder_", "TF_RegisterKernelBuilder", 1};

// `statements` start with `builder = TF_New...(...);`. Passes that call to `start`, and then each
// call on the builder to `apply`, without its prefix and its first argument. Helpers that take the
// builder are followed. Throws if a statement may change the builder in any other way, or if the
// builder is never registered.
void FollowBuilder(Tokens statements, const BuilderApi& api, Constants& constants,
                   const std::function<void(const Call&)>& start,
                   const std::function<void(const Call&)>& apply);

}  // namespace opcompat
