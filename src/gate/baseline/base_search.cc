#include "gate/baseline/base_search.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "base/name_list.h"
#include "gate/baseline/conflict_markers.h"
#include "gate/baseline/ops_in_files.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

// Files are followed by the names of the ops in them, and not by git's guess at renames, which
// misses a file that was split, rewritten or not staged yet.
class BaseSearch {
 public:
  BaseSearch(Sources& sources, const ProjectSpec& spec, const ProposedChange& change,
             const ProjectState& today, BaseFiles& files, ProjectState& base)
      : sources_(sources),
        spec_(spec),
        change_(change),
        today_(today),
        files_(files),
        base_(base) {}

  void Run() {
    if (!base_.files.config) FollowConfig();
    FollowIncludeFolders();
    if (!base_.history) FollowHistory();
    if (!today_.ops || !base_.ops_error.empty()) return;
    if (base_.ops) {
      FollowOpsThatMovedIn();
    } else {
      FollowAllOps();
    }
    if (!base_.history) TakeHistoryBesideOps();
    if (!base_.ops && !base_.history && base_.ops_error.empty()) SearchEverywhere();
  }

 private:
  bool IsTodays(const std::string& op) const {
    return (today_.ops && today_.ops->Find(op) != nullptr) ||
           (today_.history && !today_.history->Find(op).empty());
  }

  bool SharesAnOp(const ProjectState& state) const {
    const auto is_todays = [&](const std::string& op) { return IsTodays(op); };
    return (state.ops && std::ranges::any_of(state.ops->Names(), is_todays)) ||
           (state.history && std::ranges::any_of(state.history->Latest().Names(), is_todays));
  }

  std::vector<std::string> DeletedPaths() const {
    std::vector<std::string> paths = change_.list_changed();
    std::erase_if(paths, [&](const std::string& path) {
      return change_.after->Has(path) || !change_.before->Has(path);
    });
    return paths;
  }

  // The folders in which the base had headers that today's ops find in an include folder.
  std::set<std::string> FormerIncludeFolders() const {
    std::set<std::string> folders;
    for (const std::string& include : today_.files.cpp.include_folders) {
      const std::string folder = change_.after->Resolve(include);
      for (const std::string& header : today_.reading.files) {
        if (!IsWithin(header, folder) || change_.after->IsUnversioned(header) ||
            change_.before->Has(header))
          continue;
        const std::string_view name = std::string_view(header).substr(folder.size());
        for (const std::string& deleted : DeletedPaths()) {
          if (deleted.ends_with(name))
            folders.insert(deleted.substr(0, deleted.size() - name.size()));
        }
      }
    }
    return folders;
  }

  // Flags and a first config name today's include folders, which the base may have had elsewhere.
  void FollowIncludeFolders() {
    if (base_.files.config && spec_.flags.cpp.include_folders.empty()) return;
    const std::set<std::string> folders = FormerIncludeFolders();
    if (folders.empty()) return;
    for (CppOptions* options : {&files_.files.cpp, &files_.unborrowed_cpp,
                                files_.fallback_cpp ? &*files_.fallback_cpp : nullptr}) {
      if (options == nullptr) continue;
      options->include_folders.insert(options->include_folders.begin(), folders.begin(),
                                      folders.end());
    }
    base_ = LoadBase(sources_, change_, files_);
  }

  void FollowConfig() {
    if (!today_.files.config) return;
    for (const std::string& deleted : DeletedPaths()) {
      if (!deleted.ends_with(".toml")) continue;
      ProjectSpec moved = spec_;
      moved.folder = ShortPath(ParentOf(deleted));
      BaseFiles files = LocateBase(moved, change_, today_.files,
                                   ReadConfigFile(*change_.before, ShortPath(deleted)));
      if (!files.files.config) continue;
      ProjectState state = LoadBase(sources_, change_, files);
      // With --ops, the config gives only the options, and the ops are looked for next.
      if (!SharesAnOp(state) && (spec_.flags.ops.empty() || state.history)) continue;
      files_ = std::move(files);
      base_ = std::move(state);
      return;
    }
  }

  // Uses the history at `path` as the base's, if it has any of today's ops. With `needs_repeats`,
  // some op must also have several entries, which distinguishes a history from a list of ops.
  bool TryHistory(const std::string& path, bool needs_repeats = false) {
    ProjectState state;
    try {
      LoadHistoryDespiteConflicts(sources_, *change_.before, ShortPath(path), state);
    } catch (const MissingGitData&) {
      throw;
    } catch (const Error&) {
      return false;
    }
    if (!state.history || !SharesAnOp(state)) return false;
    if (needs_repeats && state.history->entry_count() == state.history->ops().size()) return false;
    base_.history = std::move(state.history);
    base_.recorded_history = std::move(state.recorded_history);
    base_.files.history = path;
    return true;
  }

  void FollowHistory() {
    // Each history that lost a file, and whether its name alone shows that it is one.
    std::map<std::string, bool> candidates;
    for (const std::string& deleted : DeletedPaths()) {
      for (const std::string& file : FilesThatMayHoldOps(*change_.before, deleted)) {
        if (IsCppFile(file) || IsOfBaseOps(file)) continue;
        const bool is_of_one_op = IsTodays(std::filesystem::path(file).stem());
        const bool has_todays_name =
            today_.files.history && FileNameOf(file) == FileNameOf(*today_.files.history);
        if (is_of_one_op || IsNamedLikeHistory(ParentOf(file))) {
          candidates.emplace(ParentOf(file), true);
        } else if (today_.history || IsNamedLikeHistory(file)) {
          candidates.emplace(file, IsNamedLikeHistory(file) || has_todays_name);
        }
      }
    }
    // A stale history may have moved along with the live one.
    for (const auto& [path, is_surely_history] : candidates) {
      const std::optional<std::string> live = FindHistoryIn(*change_.before, ParentOf(path));
      if (live && IsNamedLikeHistory(path) && TryHistory(*live)) return;
      if (TryHistory(path, !is_surely_history)) return;
    }
  }

  // The flags may name a new history, and leave the old one where it was.
  void TakeHistoryBesideOps() {
    const FileTree& before = *change_.before;
    std::optional<std::string> found;
    if (base_.files.history) found = FindHistoryIn(before, ParentOf(*base_.files.history));
    for (const std::string& ops : base_.files.ops) {
      if (!found && base_.ops && before.Has(ops)) found = FindHistory(before, spec_.folder, ops);
    }
    if (found && base_.ops && change_.HadPath(*found)) TryHistory(*found);
  }

  bool IsAt(const std::string& file, const std::optional<std::string>& place) const {
    return place && IsWithin(file, change_.before->Resolve(*place));
  }

  bool IsAt(const std::string& file, const SourceList& places) const {
    return std::ranges::any_of(places, [&](const std::string& place) { return IsAt(file, place); });
  }

  bool IsOfBaseOps(const std::string& file) const {
    return base_.reading.files.contains(file) || (!IsCppFile(file) && IsAt(file, base_.files.ops));
  }

  // The changed files of one side that may register or list ops.
  std::vector<std::string> ChangedFilesWithOps(const FileTree& tree) const {
    std::vector<std::string> files;
    for (const std::string& path : change_.list_changed()) {
      // A submodule can be huge, so it is searched only if no ops have been found at the base.
      if (base_.ops && (change_.before->KindOf(path) == FileTree::Kind::kFolder ||
                        change_.after->KindOf(path) == FileTree::Kind::kFolder))
        continue;
      for (std::string& file : FilesThatMayHoldOps(tree, path)) {
        if (IsOfBaseOps(file) || IsAt(file, base_.files.history) || IsNamedLikeHistory(file))
          continue;
        const std::string text = IsCppFile(file) ? tree.Read({file}).front() : "";
        if (!IsCppFile(file) || MentionsRegistration(text) || QuotesAnyOp(text, *today_.ops))
          files.push_back(std::move(file));
      }
    }
    return files;
  }

  // Returns the ops that the change removes from files outside the base's ops, except those that
  // are still in some file outside today's ops. They were either moved into today's ops or deleted.
  FoundOps OpsThatLeftTheirFiles() const {
    FoundOps left = ReadOpsOfEachFile(sources_, *change_.before,
                                      ChangedFilesWithOps(*change_.before), base_.files.cpp);
    std::erase_if(left.errors, [&](const auto& error) { return change_.after->Has(error.first); });
    if (left.ops.empty()) return left;
    std::vector<std::string> others = ChangedFilesWithOps(*change_.after);
    std::erase_if(others, [&](const std::string& file) {
      return today_.reading.files.contains(file) || IsAt(file, today_.files.history) ||
             (!IsCppFile(file) && IsAt(file, today_.files.ops));
    });
    const FoundOps kept = ReadOpsOfEachFile(sources_, *change_.after, others, today_.files.cpp);
    std::erase_if(left.ops, [&](const auto& op) {
      return kept.ops.contains(op.first) || kept.errors.contains(op.second.file);
    });
    return left;
  }

  void FollowOpsThatMovedIn() {
    const auto seems_new = [&](const std::string& op) {
      return today_.ops->Find(op) != nullptr && base_.ops->Find(op) == nullptr &&
             !(base_.history && !base_.history->Find(op).empty());
    };
    if (std::ranges::none_of(today_.ops->Names(), seems_new)) return;
    std::vector<OpEntry> entries;
    const FoundOps left = OpsThatLeftTheirFiles();
    std::set<std::string> moved_files;
    for (const auto& [name, op] : left.ops) {
      if (seems_new(name)) moved_files.insert(op.file);
    }
    // All ops of a moved file are added to the base, so that one dropped in the move is reported as
    // removed. If one of several sources is new, whole files may have been dropped on the way
    // there.
    const bool lacks_source =
        !moved_files.empty() && std::ranges::any_of(today_.files.ops, [&](const std::string& path) {
          return today_.files.ops.size() > 1 && change_.after->Has(path) &&
                 !change_.before->Has(path);
        });
    for (const auto& [name, op] : left.ops) {
      if ((lacks_source || moved_files.contains(op.file)) && base_.ops->Find(name) == nullptr)
        entries.push_back(op.entry);
    }
    if (entries.empty()) return;
    entries.insert(entries.end(), base_.ops->ops().begin(), base_.ops->ops().end());
    entries.insert(entries.end(), base_.ops->duplicates().begin(), base_.ops->duplicates().end());
    base_.ops = Registry(base_.ops->label(), std::move(entries), base_.ops->unread());
  }

  void TakeAsBaseOps(const FoundOps& found) {
    if (!found.errors.empty()) {
      base_.ops_error = found.errors.begin()->second;
      return;
    }
    std::vector<OpEntry> entries;
    std::set<std::string> labels;
    for (const auto& [name, op] : found.ops) {
      entries.push_back(op.entry);
      labels.insert(change_.before->Label(ShortPath(op.file)));
      base_.files.ops = {op.file};
    }
    if (entries.empty()) return;
    base_.ops.emplace(JoinFirstFew({labels.begin(), labels.end()}, 3), std::move(entries));
    files_.is_gathered = true;
  }

  // --ops accepts a list under any name, so any deleted file may have been today's list.
  void FollowListOfAnyName() {
    for (const std::string& deleted : DeletedPaths()) {
      if (IsCppFile(deleted) || change_.before->KindOf(deleted) != FileTree::Kind::kFile) continue;
      const FoundOps found = ReadOpsOfEachFile(sources_, *change_.before, {deleted}, {});
      if (std::ranges::any_of(found.ops, [&](const auto& op) { return IsTodays(op.first); }))
        return TakeAsBaseOps(found);
    }
  }

  void FollowAllOps() {
    if (files_.fallback_cpp) base_.files.cpp = *files_.fallback_cpp;
    base_.files.cpp.versioned_only = true;
    TakeAsBaseOps(OpsThatLeftTheirFiles());
    if (!base_.ops && base_.ops_error.empty()) FollowListOfAnyName();
  }

  // Today's ops may be a copy of files that are still there.
  void SearchEverywhere() {
    const FileTree& before = *change_.before;
    std::vector<std::string> files;
    for (std::string& file : FilesThatMayHoldOps(before, change_.root)) {
      if (!IsCppFile(file) && !IsNamedLikeOpList(file)) continue;
      const std::string text = before.Read({file}).front();
      if (IsCppFile(file) && !MentionsRegistration(text)) continue;
      files_.has_other_ops = true;
      if (!IsCppFile(file) || QuotesAnyOp(text, *today_.ops)) files.push_back(std::move(file));
    }
    // Prefer files of the same kind as today's ops (C++ or a list), which are more likely to be the
    // original. Histories come last.
    const bool is_cpp = !today_.reading.files.empty();
    std::ranges::stable_sort(files, {}, [&](const std::string& file) {
      return std::pair(IsNamedLikeHistory(file), IsCppFile(file) != is_cpp);
    });
    FoundOps found = ReadOpsOfEachFile(sources_, before, files, base_.files.cpp);
    std::erase_if(found.ops, [&](const auto& op) { return today_.ops->Find(op.first) == nullptr; });
    std::erase_if(found.errors, [&](const auto& error) {
      return !QuotesAnyOp(before.Read({error.first}).front(), *today_.ops);
    });
    TakeAsBaseOps(found);
  }

  Sources& sources_;
  const ProjectSpec& spec_;
  const ProposedChange& change_;
  const ProjectState& today_;
  BaseFiles& files_;
  ProjectState& base_;
};

}  // namespace

void SearchBase(Sources& sources, const ProjectSpec& spec, const ProposedChange& change,
                const ProjectState& today, BaseFiles& files, ProjectState& base) {
  BaseSearch(sources, spec, change, today, files, base).Run();
}

}  // namespace opcompat
