#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

// Servers and language bindings that embed TensorFlow. They are listed in data/runtimes.tsv.
namespace opcompat {

// The code that loads a SavedModel.
enum class Loader {
  // tf.saved_model.load.
  kPython,
  // The graph is imported into a session, as the C API and the language bindings do.
  kSession,
  // tensorflow::LoadSavedModel, which TensorFlow Serving calls.
  kServing,
};

inline constexpr std::array kLoaders{Loader::kPython, Loader::kSession, Loader::kServing};

// "python", "session" or "serving".
std::string_view LoaderName(Loader loader);
// Throws if there is no such loader.
Loader LoaderNamed(std::string_view name);

struct NamedRuntime {
  // The version of TensorFlow that it is built on.
  std::string tensorflow{};
  Loader loader = Loader::kServing;
  // The packages of custom ops that it is built with, such as "tensorflow-text". Their ops are not
  // in any list, so a model that uses them cannot be checked.
  std::vector<std::string> packages{};
};

// Returns true for the name of a known runtime, a colon and any version: "serving:2.8".
bool IsRuntimeSpelling(std::string_view spelling);
// Returns true if the spelling has a known runtime before its colon, or a version after it.
bool ResemblesRuntimeSpelling(std::string_view spelling);

// Throws an error that lists the known names, or the known versions of that name.
NamedRuntime FindRuntime(std::string_view spelling);

}  // namespace opcompat
