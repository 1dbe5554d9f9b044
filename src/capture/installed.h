#pragma once

#include <functional>
#include <string>
#include <string_view>

// The TensorFlow of the Python environment in which opcompat is run.
namespace opcompat {

// Names it on the command line. It never means a file, since a pull request could add that.
inline constexpr std::string_view kInstalled = "installed";

struct InstalledTensorFlow {
  std::string python{};
  // The folder of the package.
  std::string folder{};
  // The library with the C API, or "" if the package has that only inside a Python module.
  std::string library{};
  // Changes whenever the package is installed again.
  std::string stamp{};
};

// Asks $OPCOMPAT_PYTHON if that is set. Otherwise it asks the environment that opcompat is
// installed in, and then the python3 on PATH. Throws if they have no TensorFlow.
InstalledTensorFlow FindInstalledTensorFlow();

// Returns `path`, or the installed library if it is kInstalled.
std::string LibraryNamedBy(const std::string& path);

// Returns the bytes of the package's release file. They are kept in the user's cache until the
// package or opcompat changes; `warn` is called if they cannot be.
std::string CachedCaptureOf(const InstalledTensorFlow& installed,
                            const std::function<void(const std::string&)>& warn);

}  // namespace opcompat
