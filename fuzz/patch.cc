// The patch reader. The input is both the patch and the file that it is applied to.

#include "fuzz_target.h"
#include "gate/patch/hunk_check.h"
#include "pbtxt/patch/apply_patch.h"

namespace opcompat {

void FuzzPatch(std::string_view bytes) {
  std::vector<FilePatch> patch;
  if (!Accepts([&] { patch = ParseUnifiedDiff(bytes, "p"); })) return;
  CheckHunks(patch, "p", OpListReader());
  RecoverVersions(patch, [&](auto&) { return std::string(bytes.substr(0, bytes.find("--- "))); });
  RecoverVersions(patch, [](auto&) { return std::nullopt; });
}

}  // namespace opcompat
