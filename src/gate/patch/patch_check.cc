#include "gate/patch/patch_check.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "compat/compare_registries.h"
#include "compat/unread_op_rules.h"
#include "gate/change_check.h"
#include "gate/new_entries.h"
#include "gate/patch/hunk_check.h"
#include "gate/patch/patch_change.h"
#include "gate/preexisting.h"
#include "registry/op_def.h"
#include "source/git/work_tree.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

std::vector<FilePatch> ReadPatch(const std::string& path, const std::string& label) {
  const std::string bytes = ReadFile(path);
  std::vector<FilePatch> patch = ParseUnifiedDiff(bytes, label);
  if (!patch.empty()) return patch;
  // Empty input is what a failed `git diff` leaves in a pipe, so it must not pass.
  std::string_view cause;
  if (bytes.empty()) cause = ", since it is empty";
  if (bytes.find("\x1b[") != std::string::npos) cause = ", or only a coloured one (try --no-color)";
  throw Error("{}: no unified diff here{}; give the output of 'git diff' or 'diff -u'", label,
              cause);
}

bool TouchesAny(const PlacedPatch& patch, const std::optional<std::string>& place) {
  return std::ranges::any_of(patch.parts, [&](const auto& part) { return Touches(part, place); });
}

bool IsPartOf(const FilePatch& part, const ProjectFiles& files) {
  return Touches(part, files.ops) || Touches(part, files.history);
}

// Whether the patch changes a list of ops that is not on disk, and may be the project's own.
bool ChangesMissingOpList(const PlacedPatch& patch, const ProjectFiles& files) {
  const bool touches_project =
      std::ranges::any_of(patch.parts, [&](const auto& part) { return IsPartOf(part, files); });
  return std::ranges::any_of(patch.parts, [&](const FilePatch& part) {
    const bool is_in_other_project =
        touches_project &&
        (IsNamedLikeHistory(part.path()) ? files.history.has_value() : !files.ops.empty());
    return IsOpListPatch(part) && IsModification(part) && !IsOnDisk(part) &&
           !IsPartOf(part, files) && !is_in_other_project;
  });
}

// Whether the patch changes the history but not the ops. This is normal: TensorFlow updates its
// history in separate commits, which may come before or after the commit that changes the ops.
bool ChangesHistoryAlone(const PlacedPatch& patch, const ProposedChange& change,
                         const Sides& sides) {
  const ProjectState& base = sides.base;
  const ProjectState& today = sides.today;
  if (!today.ops) return base.history || today.history;
  return base.ops && base.history && today.history && TouchesAny(patch, today.files.history) &&
         base.files.ops == today.files.ops && !base.recorded_history && !today.recorded_history &&
         HaveSameSignatures(*base.ops, *today.ops) &&
         DiffUnreadOps(*base.ops, *today.ops).empty() && FindFileOutsideGit(change, sides).empty();
}

// Returns the conflicts between the ops and the history entries that the patch adds. An op is
// skipped if it is missing or still has its last signature from `before`, since a later patch may
// update it.
Findings FindConflictsOfUpdatedOps(const Registry& ops, const History& before, const History& after,
                                   const Findings& reported) {
  Findings known = CheckAgainstHistory(before, ops);
  Append(known, reported);
  Findings conflicts = FindConflictsWithNewEntries(ops, after, known);
  std::erase_if(conflicts, [&](const Finding& conflict) {
    const OpEntry* op = ops.Find(conflict.op);
    const auto entries = before.Find(conflict.op);
    return op == nullptr || (!entries.empty() && SameSignature(*entries.back().def, *op->def));
  });
  return conflicts;
}

GateResult CheckHistoryAlone(Sides sides) {
  const std::string label =
      sides.today.history ? sides.today.history->label() : sides.base.history.value().label();
  const History none(label, {});
  const History& before = sides.base.history ? *sides.base.history : none;
  const History& after = sides.today.history ? *sides.today.history : none;
  GateResult result = StartResult(sides);
  result.title =
      fmt::format("Checked the entries that the patch adds to {}, or changes there.", label);
  result.findings = JudgeNewEntries(before, after);
  if (sides.today.ops) {
    Append(result.findings,
           FindConflictsOfUpdatedOps(*sides.today.ops, before, after, result.findings));
  }
  FinishResult(std::move(sides), result);
  return result;
}

void NoteWhatWasLeftOut(const PlacedPatch& patch, GateResult& result) {
  bool is_anything_read = false;
  std::set<std::string> unchecked;
  for (const FilePatch& part : patch.parts) {
    const auto is_read_by = [&](const ProjectState& side) {
      return IsPartOf(part, side.files) || side.reading.paths_tried.contains(part.path()) ||
             (side.files.config && Touches(part, side.files.config->path));
    };
    if (is_read_by(result.base) || is_read_by(result.today)) {
      is_anything_read = true;
    } else if (IsOpListPatch(part)) {
      unchecked.insert(patch.names.at(part.path()));
    }
  }
  if (!is_anything_read)
    result.notes.emplace_back("The patch changes neither the ops nor their history.");
  for (const std::string& name : unchecked)
    result.notes.push_back(fmt::format("Not checked: the patch's changes to {}.", name));
}

}  // namespace

GateResult CheckPatch(Sources& sources, const ProjectSpec& spec, const std::string& patch_path) {
  const std::string label = DisplayPath(patch_path);
  const std::vector<FilePatch> patch = ReadPatch(patch_path, label);
  const ProjectFiles files = LocateProject(spec, *FilesAround(spec.folder), spec.config);
  for (const std::string& path : files.HistoryAndOps()) {
    if (!IsPathInTree(Disk(), path))
      throw Error("--patch works on text files on disk, not on {}", path);
  }
  const auto check_hunks = [&] {
    GateResult result = CheckHunks(patch, label, sources.reader());
    result.today.files.config = spec.config;
    return result;
  };

  const PlacedPatch placed = PlacePatch(patch, files, spec.folder);
  const bool has_files = !files.HistoryAndOps().empty() || TouchesAny(placed, spec.config_path);
  if (!has_files || ChangesMissingOpList(placed, files)) return check_hunks();
  const auto [change, misfits] = ChangeInPatch(placed, label, spec, files);
  for (const std::string& path : misfits) {
    if (!placed.guessed.contains(path) || !IsPartOf({.new_path = path}, files)) continue;
    GateResult result = check_hunks();
    result.notes.push_back(DescribeMisfit(label, path) + ", so that file was not used.");
    return result;
  }

  Sides sides = LoadSides(sources, spec, change);
  if (sides.base.ops && !sides.today.ops)
    throw Error("{} deletes {}, so there are no ops to check", label, sides.base.ops->label());
  GateResult result = ChangesHistoryAlone(placed, change, sides)
                          ? CheckHistoryAlone(std::move(sides))
                          : CompareSides(sources, spec, change, std::move(sides));
  NoteWhatWasLeftOut(placed, result);
  return result;
}

}  // namespace opcompat
