#include "history/merge/merge_file.h"

#include <algorithm>
#include <set>
#include <utility>

#include "compat/three_way/fork_rules.h"
#include "history/merge/merge_entries.h"
#include "history/merge/merge_spellings.h"

namespace opcompat {
namespace {

// With no name to go by, a history that repeats no op looks like a list. They merge alike, except
// where both sides add an op: a list would keep one entry, and a history both.
MergedEntries MergeEntriesOfUnknownKind(const EntryVersions& versions) {
  MergedEntries merged = MergeListEntry(versions);
  if (!merged.collisions.empty() || !versions.base->empty() || versions.ours->empty() ||
      versions.theirs->empty() ||
      versions.ours->front().signature == versions.theirs->front().signature)
    return merged;
  merged.collisions.push_back(
      {"",
       "both sides add this op with different signatures, and the file may be a list or a history; "
       "give its path as a fourth argument (%P in a merge driver)",
       DescribeSignature(*versions.ours->front().entry.def),
       DescribeSignature(*versions.theirs->front().entry.def)});
  return merged;
}

MergedEntries MergeEntriesOfKind(OpFileKind kind, const EntryVersions& versions,
                                 const OpEntry* today) {
  // Real lists have had an op twice by accident.
  const bool repeats =
      std::max({versions.base->size(), versions.ours->size(), versions.theirs->size()}) > 1;
  if (kind == OpFileKind::kList && !repeats) return MergeListEntry(versions);
  if (kind == OpFileKind::kUnknown) return MergeEntriesOfUnknownKind(versions);
  return MergeHistoryEntries(
      versions, today != nullptr && today->unknown == nullptr ? today->def.get() : nullptr);
}

}  // namespace

MergedFile MergeOpFile(const ConflictedFile& file, const Registry& today,
                       const OpListReader& reader) {
  const Versions<OpFile> files{ReadOpFile(file.bytes.base, "base:" + file.path, reader),
                               ReadOpFile(file.bytes.ours, "ours:" + file.path, reader),
                               ReadOpFile(file.bytes.theirs, "theirs:" + file.path, reader)};
  const bool repeats =
      files.base.RepeatsAnOp() || files.ours.RepeatsAnOp() || files.theirs.RepeatsAnOp();
  std::set<std::string> names(files.ours.names.begin(), files.ours.names.end());
  names.insert(files.theirs.names.begin(), files.theirs.names.end());

  MergedFile result;
  OpFile merged{
      .head = MergeComments(MapVersions(files, [](const OpFile& one) { return one.head; })),
      .tail = MergeComments(MapVersions(files, [](const OpFile& one) { return one.tail; })),
      .has_crlf = *PickChanged(MapVersions(files, [](const OpFile& one) { return one.has_crlf; }))};
  std::set<std::string> kept;
  for (const std::string& name : names) {
    MergedEntries op = MergeEntriesOfKind(
        repeats && file.kind == OpFileKind::kUnknown ? OpFileKind::kHistory : file.kind,
        MapVersions(files, [&](const OpFile& one) { return &one.EntriesOf(name); }),
        today.Find(name));
    for (Collision& collision : op.collisions) {
      result.collisions.push_back(
          MakeFinding(kMergeCollision, name, collision.subject, collision.message, {file.path}));
      result.collisions.back().details = {{"ours", collision.ours}, {"theirs", collision.theirs}};
    }
    result.has_op_changed_by_both |= op.is_changed_by_both;
    if (op.is_combined) result.combined.push_back(name);
    if (op.deleted > 0) result.shortened.push_back(name);
    if (op.entries.empty()) continue;
    kept.insert(name);
    result.entry_count += op.entries.size();
    merged.ops[name] = std::move(op.entries);
  }
  if (!result.collisions.empty()) return result;
  merged.names = MergeOrder(MapVersions(files, [](const OpFile& one) { return one.names; }), kept);
  result.op_count = merged.names.size();
  result.bytes = WriteOpFile(merged, IsBinaryPath(file.path));
  return result;
}

}  // namespace opcompat
