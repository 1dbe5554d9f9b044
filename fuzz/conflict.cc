// `merge`. The input is a file with conflict markers, from which the three versions are read.

#include "compat/history_rules.h"
#include "fuzz_target.h"
#include "history/merge/conflict_text.h"
#include "history/merge/merge_file.h"

namespace opcompat {

void FuzzConflict(std::string_view bytes) {
  const OpListReader reader;
  Versions<std::string> texts;
  if (!Accepts([&] { texts = VersionsInConflictedText(bytes, "f"); })) return;
  for (const OpFileKind kind : {OpFileKind::kList, OpFileKind::kHistory}) {
    MergedFile merged;
    if (!Accepts([&] { merged = MergeOpFile({"f", kind, texts}, {}, reader); })) return;
    if (!merged.collisions.empty()) continue;
    const MergedFile swapped =
        MergeOpFile({"f", kind, {texts.base, texts.theirs, texts.ours}}, {}, reader);
    Require(swapped.bytes == merged.bytes, "the result does not depend on which side is ours");
    const History result("f", reader.Read(merged.bytes, "f"));
    Require(result.entry_count() == merged.entry_count,
            "the text has the entries that were merged");
    if (kind == OpFileKind::kList || !merged.shortened.empty()) continue;
    for (const std::string& side : {texts.ours, texts.theirs})
      Require(FindRewrittenOps({"f", reader.Read(side, "f")}, result).empty(), "no entry is lost");
  }
}

}  // namespace opcompat
