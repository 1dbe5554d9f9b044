#include "capture/installed.h"

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <vector>

#include "base/error.h"
#include "base/file.h"
#include "base/installation.h"
#include "base/subprocess.h"
#include "base/text.h"
#include "capture/capture.h"
#include "release/release_file.h"

namespace opcompat {
namespace {

std::vector<std::string> PythonsToAsk() {
  if (std::string named = EnvironmentVariable("OPCOMPAT_PYTHON"); !named.empty()) return {named};
  const bool is_in_environment = std::filesystem::exists(SiblingProgram("../pyvenv.cfg")) ||
                                 std::filesystem::exists(SiblingProgram("../conda-meta"));
  const std::string own = SiblingProgram("python");
  if (is_in_environment && std::filesystem::exists(own)) return {own, "python3"};
  return {"python3"};
}

std::optional<InstalledTensorFlow> AskPython(const std::string& python) {
  const ProcessResult result = RunProcess({{python, BundledFile("capture/locate_tensorflow.py")}});
  // A site's start-up code may print too.
  const std::vector<std::string_view> lines = Split(result.output, '\n');
  const auto answer = nlohmann::json::parse(lines.empty() ? "" : lines.back(), nullptr, false);
  if (result.status != 0 || answer.is_discarded()) {
    throw Error("cannot ask {} for its TensorFlow, which takes Python 3.6 or later: {}", python,
                Abbreviate(Trim(result.errors), 300));
  }
  if (answer.is_null()) return std::nullopt;
  return InstalledTensorFlow{python, answer.at("folder"), answer.at("library"), answer.at("stamp")};
}

std::filesystem::path CacheFileOf(const InstalledTensorFlow& installed) {
  std::filesystem::path cache = EnvironmentVariable("XDG_CACHE_HOME");
  if (!cache.is_absolute()) cache = EnvironmentVariable("HOME") + "/.cache";
  return cache / "opcompat" /
         fmt::format("capture-{:x}", std::hash<std::string>()(installed.folder));
}

// Returns nullopt unless the file starts with `stamp`, and a whole release file follows.
std::optional<std::string> ReadCachedCapture(const std::string& path,
                                             const std::string& stamp) try {
  std::string bytes = ReadFileUntracked(path);
  if (!bytes.starts_with(stamp)) return std::nullopt;
  bytes.erase(0, stamp.size());
  ParseReleaseFile(bytes, path);
  return bytes;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace

InstalledTensorFlow FindInstalledTensorFlow() {
  const std::vector<std::string> pythons = PythonsToAsk();
  for (const std::string& python : pythons) {
    if (std::optional<InstalledTensorFlow> installed = AskPython(python)) return *installed;
  }
  throw Error(
      "'installed' is the TensorFlow of the Python environment, but there is none in {}; activate "
      "the environment, or set OPCOMPAT_PYTHON to its Python",
      Join(pythons, " or in "));
}

std::string LibraryNamedBy(const std::string& path) {
  if (path != kInstalled) return path;
  const InstalledTensorFlow installed = FindInstalledTensorFlow();
  if (!installed.library.empty()) return installed.library;
  throw Error(
      "the TensorFlow in {} has no libtensorflow_cc.so, so its kernels cannot be run without "
      "Python; packages have that library from 2.12 on",
      installed.folder);
}

std::string CachedCaptureOf(const InstalledTensorFlow& installed,
                            const std::function<void(const std::string&)>& warn) {
  const std::filesystem::path path = CacheFileOf(installed);
  const auto program_time = std::filesystem::last_write_time(ProgramPath()).time_since_epoch();
  const std::string stamp =
      fmt::format("{} {} {}\n", installed.folder, installed.stamp, program_time.count());
  if (std::optional<std::string> cached = ReadCachedCapture(path, stamp)) return *cached;
  std::string bytes = ReleaseFileBytes(CapturePython(installed.python, {}));
  try {
    std::error_code reported_by_the_write;
    std::filesystem::create_directories(path.parent_path(), reported_by_the_write);
    WriteFileAtomically(path, stamp + bytes);
  } catch (const Error& error) {
    warn(fmt::format("the next run will capture TensorFlow again: {}", error.what()));
  }
  return bytes;
}

}  // namespace opcompat
