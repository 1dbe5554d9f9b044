// libFuzzer's entry point. OPCOMPAT_FUZZ_TARGET names the target.

#include <cstddef>
#include <cstdint>
#include <map>

#include "base/parallel.h"
#include "fuzz_target.h"

namespace opcompat {
namespace {

using FuzzTarget = void (*)(std::string_view);

FuzzTarget ChooseTarget() {
  SetThreadCount(1);
  const std::map<std::string_view, FuzzTarget> targets{
      {"op_list", FuzzOpList},     {"patch", FuzzPatch},        {"registration", FuzzRegistration},
      {"name_list", FuzzNameList}, {"case_file", FuzzCaseFile}, {"model", FuzzModel},
      {"tflite", FuzzTfLite},      {"conflict", FuzzConflict},  {"release", FuzzRelease}};
  const char* name = std::getenv("OPCOMPAT_FUZZ_TARGET");
  Require(name != nullptr && targets.contains(name), "OPCOMPAT_FUZZ_TARGET names a target");
  return targets.at(name);
}

}  // namespace
}  // namespace opcompat

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const opcompat::FuzzTarget kTarget = opcompat::ChooseTarget();
  kTarget({reinterpret_cast<const char*>(data), size});
  return 0;
}
