// The patch reader. The input is both the patch and the file that it is applied to.

#include "fuzz_target.h"
#include "gate/hunk_check.h"
#include "pbtxt/apply_patch.h"

namespace opcompat {

void FuzzPatch(std::string_view bytes) {
  std::vector<FilePatch> patch;
  if (!Accepts([&] { patch = ParseUnifiedDiff(bytes, "p"); })) return;
  CheckHunks(patch, "p", OpListReader());
  std::vector<const FilePatch*> series;
  series.reserve(patch.size());
  for (const FilePatch& file : patch) series.push_back(&file);
  RecoverVersions(std::string(bytes.substr(0, bytes.find("--- "))), series);
  RecoverVersions(std::nullopt, series);
}

}  // namespace opcompat
