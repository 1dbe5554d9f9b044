#include "commands/export.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "compat/unknown_parts.h"
#include "registry/op_def.h"

namespace opcompat {

pb::OpList RunExport(Workspace& workspace, const ExportRequest& request) {
  const auto agree = [](const OpEntry& one, const OpEntry& other) {
    return SameSignature(*one.def, *other.def);
  };
  History::EntriesByOp all;
  for (const std::string& spelling : SplitEachSource(request.sources)) {
    const History source = workspace.sources().LoadHistory(spelling);
    if (source.ops().empty()) throw Error("{}: empty: it holds no ops", source.label());
    for (const auto& [name, entries] : source.ops()) {
      const std::vector<OpEntry>& kept = all.try_emplace(name, entries).first->second;
      if (std::ranges::equal(kept, entries, agree)) continue;
      throw Error("{}: op {} differs from the one at {}", ToString(entries.front().location), name,
                  ToString(kept.front().location));
    }
  }
  for (const std::string& note : workspace.sources().NotesOnReleases()) workspace.Warn(note);
  for (const std::string& note : workspace.sources().NotesOnExcludedOps()) workspace.Warn(note);
  pb::OpList list;
  std::vector<std::string> partly_known;
  for (const auto& [name, entries] : all) {
    if (IsExcludedOp(entries.back())) continue;
    if (entries.back().unknown != nullptr) partly_known.push_back(name);
    for (const OpEntry& entry : entries)
      *list.add_op() = request.drops_prose ? WithoutDocs(*entry.def) : *entry.def;
  }
  if (!partly_known.empty()) {
    workspace.Warn("the list cannot say that these ops are only partly known: " +
                   Join(partly_known, ", "));
  }
  return list;
}

}  // namespace opcompat
