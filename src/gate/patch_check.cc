#include "gate/patch_check.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "compat/compare_registries.h"
#include "gate/base_check.h"
#include "gate/change_check.h"
#include "gate/hunk_check.h"
#include "gate/patch_targets.h"
#include "gate/plain_check.h"
#include "pbtxt/apply_patch.h"
#include "registry/op_def.h"
#include "source/overlay_tree.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

struct PatchedTrees {
  OverlayTree before, after;
};

bool IsWithin(const std::string& path, const std::optional<std::string>& place) {
  return place && (path == *place || path.starts_with(JoinPath(*place, "")));
}

// Within a folder a file can be renamed, and either of its names may be the one at hand.
std::string OldPathOf(const std::string& path, const std::vector<const FilePatch*>& series) {
  const std::string old_path = WithoutSidePrefix(series.front()->old_path);
  const std::string new_path = WithoutSidePrefix(series.back()->new_path);
  if (!series.front()->is_rename || new_path.empty()) return path;
  const auto back = std::filesystem::path(old_path).lexically_relative(ParentOf(new_path));
  return FileNameOf(path) == FileNameOf(new_path)
             ? (ParentOf(path) / back).lexically_normal().string()
             : path;
}

// Gives the path of a file that its hunks do not fit, if there is one.
std::optional<std::string> RecoverTrees(const PatchTargets& targets, const ProjectPaths& paths,
                                        PatchedTrees& trees) {
  for (const auto& [path, series] : targets.series) {
    const bool is_whole_source = path == paths.ops || path == paths.history;
    const std::string old_path = is_whole_source ? path : OldPathOf(path, series);
    const bool is_binary = std::ranges::any_of(series, &FilePatch::is_binary);
    if (is_binary && !is_whole_source && !path.ends_with(".pbtxt")) continue;
    std::optional<std::string> at_hand;
    for (const std::string& name : {old_path, path}) {
      if (Disk().KindOf(name) == FileTree::Kind::kFile) at_hand = ReadFile(name);
    }
    std::optional<FileVersions> versions = RecoverVersions(at_hand, series);
    if (!versions) return path;
    trees.before.Set(path, std::nullopt);
    trees.before.Set(old_path, std::move(versions->before));
    trees.after.Set(old_path, std::nullopt);
    trees.after.Set(path, std::move(versions->after));
  }
  return std::nullopt;
}

// Why the patch's base may have had its ops or history elsewhere than today, or "". Only a
// revision can tell where.
std::string DoubtOnPlaces(const PatchTargets& targets, const ProjectPaths& paths,
                          const ProjectState& base) {
  for (const auto& [path, series] : targets.series) {
    const std::optional<std::string>& place =
        IsWithin(path, paths.history) ? paths.history : paths.ops;
    if (path == place || !IsWithin(path, place) || !series.front()->is_rename) continue;
    const std::string from = WithoutSidePrefix(series.front()->old_path);
    const std::string to = WithoutSidePrefix(series.back()->new_path);
    const auto matched_length = [here = RealPath(path)](const std::string& name) {
      return here.ends_with("/" + name) ? name.size() : 0;
    };
    const bool leaves = matched_length(from) > matched_length(to);
    if (leaves || !IsWithin(RealPath(OldPathOf(path, series)), RealPath(*place))) {
      return fmt::format("the patch moves {} to {}", from, to);
    }
  }
  for (const FilePatch* file : targets.others) {
    if (file->old_path.empty() || !IsOpListPatch(*file)) continue;
    const bool is_history = IsNamedLikeHistory(file->old_path);
    const bool is_new = is_history ? paths.history && !base.history
                                   : !base.ops && base.ops_error.empty() && paths.ops;
    if (is_new) {
      return fmt::format("the patch adds {} and also changes {}",
                         is_history ? *paths.history : *paths.ops,
                         WithoutSidePrefix(file->old_path));
    }
  }
  return "";
}

GateResult CheckHistoryAlone(ProjectState base, ProjectState today, const std::string& path) {
  GateResult result{.today = std::move(today), .base = std::move(base)};
  const History none(path, {});
  const History& before = result.base.history ? *result.base.history : none;
  const History& after = result.today.history ? *result.today.history : none;
  result.title =
      fmt::format("Checked the entries that the patch adds to {}, or changes there.", path);
  result.findings = JudgeNewEntries(before, after);
  if (result.today.ops) {
    // The ops of such a patch often follow in another, so only those that exist are held to it.
    Findings known = CheckAgainstHistory(before, *result.today.ops);
    Append(known, result.findings);
    for (Finding& conflict : FindConflictsWithNewEntries(*result.today.ops, after, known)) {
      const OpEntry* op = result.today.ops->Find(conflict.op);
      const auto old_entries = before.Find(conflict.op);
      const bool is_lagging = op == nullptr || (!old_entries.empty() &&
                                                SameSignature(*old_entries.back().def, *op->def));
      if (!is_lagging) result.findings.push_back(std::move(conflict));
    }
  }
  return result;
}

// The history that a patch starts or deletes is not on disk on one side of it.
ProjectPaths WithHistoryOfPatch(ProjectPaths paths, const std::vector<FilePatch>& patch) {
  if (paths.history || !paths.ops) return paths;
  OverlayTree named;
  for (const FilePatch& file : patch) {
    if (file.old_path.empty() || file.new_path.empty()) {
      named.Set(JoinPath(paths.folder, WithoutSidePrefix(file.path())), "");
    }
  }
  paths.history = FindHistory(named, paths.folder, *paths.ops);
  return paths;
}

GateResult CheckWithFiles(Sources& sources, const ProjectPaths& paths, const PatchTargets& targets,
                          const PatchedTrees& trees) {
  const bool touches_ops = std::ranges::any_of(
      targets.series, [&](const auto& file) { return !IsWithin(file.first, paths.history); });
  ProjectState base = LoadBase(sources, trees.before, paths.ops, paths.history);
  ProjectState today = LoadBase(sources, trees.after, std::nullopt, paths.history);
  if (paths.ops) today.ops = sources.LoadRegistry(trees.after, *paths.ops);
  if (touches_ops || (paths.ops && targets.series.empty())) {
    return CheckChange(std::move(base), std::move(today), "the patch's base");
  }
  return CheckHistoryAlone(std::move(base), std::move(today), paths.history.value());
}

}  // namespace

GateResult CheckPatch(Sources& sources, const ProjectPaths& named_paths,
                      const std::string& patch_path) {
  const std::string label = DisplayPath(patch_path);
  const std::string bytes = ReadFile(patch_path);
  const std::vector<FilePatch> patch = ParseUnifiedDiff(bytes, label);
  // Empty input is what a failed `git diff` leaves in a pipe, so it must not pass.
  if (patch.empty()) {
    throw Error("{}: no unified diff here{}; give the output of 'git diff' or 'diff -u'", label,
                bytes.empty() ? ", since it is empty"
                : bytes.find("\x1b[") != std::string::npos
                    ? ", or only a coloured one (try --no-color)"
                    : "");
  }

  const ProjectPaths paths = WithHistoryOfPatch(named_paths, patch);
  std::vector<std::string> places;
  for (const auto& path : {paths.history, paths.ops}) {
    if (!path) continue;
    const bool is_spelling = path->find(':') != std::string::npos && !Disk().Has(*path);
    if (*path == "-" || is_spelling)
      throw Error("--patch works on files on disk, not on {}", *path);
    places.push_back(*path);
  }
  PatchTargets targets = FindPatchTargets(patch, places, paths.folder);
  if (paths.ops && HoldsCpp(Disk(), *paths.ops)) AddCppFiles(paths.folder, targets);
  // An op file that the patch changes, and that is neither ours nor another one on disk.
  const bool lacks_a_file = std::ranges::any_of(targets.others, [&](const FilePatch* file) {
    const bool is_covered =
        (IsNamedLikeHistory(file->path()) ? paths.history : paths.ops) && !targets.series.empty();
    return IsOpListPatch(*file) && !is_covered && !IsOnDisk(file->path(), paths.folder);
  });
  if (places.empty() || lacks_a_file) return CheckHunks(patch, label, sources.reader());

  PatchedTrees trees;
  if (const std::optional<std::string> misfit = RecoverTrees(targets, paths, trees)) {
    const std::string problem = fmt::format(
        "{} fits {} neither as it is nor as if it were applied already", label, *misfit);
    if (!targets.is_guessed)
      throw Error("{}; check out the commit that it was made from, or use --base", problem);
    GateResult result = CheckHunks(patch, label, sources.reader());
    result.notes.push_back(problem + ", so that file was not used.");
    return result;
  }
  GateResult result = CheckWithFiles(sources, paths, targets, trees);
  if (const std::string doubt = DoubtOnPlaces(targets, paths, result.base); !doubt.empty()) {
    throw Error("{}: {}, so its base is not known; use --base", label, doubt);
  }
  if (targets.series.empty())
    result.notes.emplace_back("The patch changes neither the ops nor their history.");
  for (const FilePatch* file : targets.others) {
    if (!IsOpListPatch(*file)) continue;
    result.notes.push_back(
        fmt::format("Not checked: the patch's changes to {}.", WithoutSidePrefix(file->path())));
  }
  return result;
}

}  // namespace opcompat
