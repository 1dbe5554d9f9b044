#include "gate/patch/patch_change.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

#include "base/file.h"
#include "base/text.h"
#include "gate/git_change.h"
#include "pbtxt/patch/apply_patch.h"
#include "source/git/lfs.h"
#include "source/git/tree.h"
#include "source/git/work_tree.h"
#include "source/overlay_tree.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

using Series = std::vector<const FilePatch*>;

// A file that git does not track may have been made after the patch's base, so it proves nothing
// about that base.
class TrackedFiles : public WorkTree {
 public:
  using WorkTree::WorkTree;

  bool IsUnversioned(const std::string& path) const override {
    return KindOf(path) == Kind::kFile ? !IsInIndex(path) : WorkTree::IsUnversioned(path);
  }
};

// One side of a patch, over the files of a checkout, or over the disk if `repository` is null.
class PatchedTree : public OverlayTree {
 public:
  explicit PatchedTree(const SharedRepository& repository)
      : PatchedTree(repository ? std::make_unique<TrackedFiles>(repository->root(), repository)
                               : nullptr) {}

 private:
  explicit PatchedTree(std::unique_ptr<const FileTree> checkout)
      : OverlayTree(checkout ? *checkout : Disk()), checkout_(std::move(checkout)) {}

  std::unique_ptr<const FileTree> checkout_;
};

// Null unless git tracks the project's history, or its ops if it has no history.
SharedRepository RepositoryOf(const ProjectSpec& spec, const ProjectFiles& files) {
  const std::optional<std::string> root = FindProjectCheckout(spec);
  const SourceList places = files.HistoryAndOps();
  if (!root || places.empty() || !IsWithin(RealPath(places.front()), *root)) return nullptr;
  const std::string& anchor = places.front();
  const WorkTree checkout(*root);
  const bool is_tracked =
      checkout.IsInIndex(anchor) ||
      !checkout.repository()->ListPaths({"ls-files", "-z", RealPath(anchor)}).empty();
  return is_tracked ? checkout.repository() : nullptr;
}

std::string TextOf(const HunkSide& side) { return Join(side.lines, "\n") + "\n"; }

// A patch of a file in Git LFS shows the file's pointer.
bool ShowsLfsPointer(const FilePatch* part) {
  return part->hunks.size() == 1 && (IsLfsPointer(TextOf(part->hunks[0].before)) ||
                                     IsLfsPointer(TextOf(part->hunks[0].after)));
}

// A patch that renames a symbolic link does not say that it is a link, so the disk is checked too.
bool IsAboutLink(const FilePatch* part) {
  return part->is_link || (!IsModification(*part) && (std::filesystem::is_symlink(part->old_path) ||
                                                      std::filesystem::is_symlink(part->new_path)));
}

bool OmitsContents(const FilePatch* part) { return part->omission != FilePatch::Omission::kNone; }

// A submodule that is checked out, with its commits on the two sides.
struct ChangedSubmodule {
  SharedRepository repository{};
  std::string before{};
  GitSide after{};
};

class SideBuilder {
 public:
  SideBuilder(const std::string& label, const ProjectFiles& files, SharedRepository repository)
      : label_(label),
        files_(files),
        repository_(std::move(repository)),
        before_(std::make_shared<PatchedTree>(repository_)),
        after_(std::make_shared<PatchedTree>(repository_)) {}

  PatchChange Build(const PlacedPatch& patch) && {
    std::map<std::string, Series> by_path;
    for (const FilePatch& part : patch.parts) by_path[part.path()].push_back(&part);
    std::set<std::string> special;
    for (const auto& [path, series] : by_path) {
      if (AddUnlessText(path, series)) special.insert(path);
    }
    std::vector<FilePatch> text;
    std::ranges::copy_if(patch.parts, std::back_inserter(text), [&](const FilePatch& part) {
      const bool changes_only_mode = IsModification(part) && part.hunks.empty();
      return !special.contains(part.path()) && !changes_only_mode;
    });
    std::set<std::string> misfits = AddText(text);
    return {Finish(patch), std::move(misfits)};
  }

 private:
  bool AddUnlessText(const std::string& path, const Series& series) {
    if (std::ranges::any_of(series, &FilePatch::is_submodule)) {
      AddSubmodule(path, series);
    } else if (std::ranges::any_of(series, IsAboutLink)) {
      Hide(series, fmt::format("{} changes the link {}; use --base", label_, ShortPath(path)));
    } else if (std::ranges::any_of(series, OmitsContents)) {
      AddOmitted(path, series);
    } else if (std::ranges::any_of(series, ShowsLfsPointer)) {
      AddFromLfs(path, series);
    } else {
      return false;
    }
    return true;
  }

  std::set<std::string> AddText(const std::vector<FilePatch>& parts) {
    const PatchedTree given(repository_);
    PatchedFiles versions = RecoverVersions(parts, [&](const std::string& path) {
      const bool is_file =
          given.KindOf(path) == FileTree::Kind::kFile && !std::filesystem::is_other(path);
      return is_file ? std::optional(given.Read({path}).front()) : std::nullopt;
    });
    for (auto& [path, bytes] : versions.before) before_->Set(path, std::move(bytes));
    for (auto& [path, bytes] : versions.after) after_->Set(path, std::move(bytes));
    for (const std::string& path : versions.misfits) {
      hidden_.push_back({.path = path,
                         .problem = DescribeMisfit(label_, path) +
                                    "; check out the commit that it was made from, or use --base",
                         .may_be_folder = Disk().KindOf(path) == FileTree::Kind::kFolder});
    }
    return std::move(versions.misfits);
  }

  // The disk may still have what the patch deletes, or already have what it adds.
  void AddOmitted(const std::string& path, const Series& series) {
    const FilePatch& part = *series.front();
    if (series.size() == 1 && (part.old_path.empty() || part.new_path.empty()) &&
        Disk().Has(path)) {
      (part.old_path.empty() ? before_ : after_)->Set(path, std::nullopt);
      return;
    }
    const bool is_binary = part.omission == FilePatch::Omission::kDiffers;
    Hide(series,
         fmt::format("{} names {} but does not show its contents; {}", label_, ShortPath(path),
                     is_binary ? "use --base"
                               : "make the patch with 'diff -ruN', or with 'git diff' without -D"));
  }

  // Other files in Git LFS, such as models, are large and have no ops in them.
  void AddFromLfs(const std::string& path, const Series& series) try {
    const FilePatch& first = *series.front();
    const FilePatch& last = *series.back();
    const bool is_wanted =
        IsNamedLikeOpList(path) || Touches(last, files_.ops) || Touches(last, files_.history);
    if (!repository_ || !is_wanted || !ShowsLfsPointer(&first) || !ShowsLfsPointer(&last)) {
      throw MissingGitData("{} shows only the Git LFS pointer of {}; use --base", label_,
                           ShortPath(path));
    }
    LfsStore store(*repository_);
    const auto set = [&](PatchedTree& tree, const std::string& name, const HunkSide& side) {
      for (const std::string& either : {first.old_path, path}) {
        if (!either.empty()) tree.Set(either, std::nullopt);
      }
      const std::string text = TextOf(side);
      if (!name.empty())
        tree.Set(name, IsLfsPointer(text) ? store.Read(text, ShortPath(name), "") : text);
    };
    set(*before_, first.old_path, first.hunks[0].before);
    set(*after_, last.new_path, last.hunks[0].after);
  } catch (const MissingGitData& error) {
    Hide(series, error.what());
  }

  void AddSubmodule(const std::string& path, const Series& series) try {
    const std::string& old_commit = series.front()->old_commit;
    const std::string& new_commit = series.back()->new_commit;
    ChangedSubmodule submodule;
    submodule.before = Mount(*before_, path, old_commit, submodule.repository);
    // Git adds "-dirty" if the submodule has changes that are not committed. Only the disk has
    // them.
    submodule.after =
        new_commit.ends_with("-dirty") && Disk().Has(JoinPath(path, ".git"))
            ? GitSide{GitSide::Kind::kWorkTree}
            : GitSide{.commit = Mount(*after_, path, new_commit, submodule.repository)};
    if (!new_commit.empty() && submodule.repository) submodules_.push_back(std::move(submodule));
  } catch (const MissingGitData& error) {
    Hide(series, error.what());
  }

  // Returns the full id of the commit, and sets `submodule` to the repository that has it.
  std::string Mount(PatchedTree& tree, const std::string& path, const std::string& commit,
                    SharedRepository& submodule) const {
    if (commit.empty()) {
      tree.Set(path, std::nullopt);
      return "";
    }
    const bool is_id = commit.find_first_not_of("0123456789abcdef") == std::string::npos;
    submodule = repository_ && is_id ? OpenSubmodule(*repository_, path, commit) : nullptr;
    if (submodule == nullptr) {
      throw MissingGitData(
          "{} changes the submodule {}, which is not checked out; run: git submodule update "
          "--init --recursive",
          label_, ShortPath(path));
    }
    std::string id = submodule->ResolveCommit(commit);
    tree.Mount(path, std::make_shared<GitTree>(submodule, id, "", path));
    return id;
  }

  void Hide(const Series& series, const std::string& problem) {
    const FilePatch& last = *series.back();
    const bool adds_a_file =
        series.front()->old_path.empty() && Disk().KindOf(last.path()) == FileTree::Kind::kFile;
    const bool may_be_folder = last.omission != FilePatch::Omission::kDiffers && !adds_a_file &&
                               !IsOpListFile(last.path()) && !IsCppFile(last.path());
    for (const std::string& path : std::set{series.front()->old_path, last.path()}) {
      if (path.empty()) continue;
      hidden_.push_back({.path = path,
                         .problem = problem,
                         .may_be_folder = may_be_folder,
                         .is_removed = last.new_path.empty()});
    }
  }

  ProposedChange Finish(const PlacedPatch& patch) {
    std::set<std::string> changed;
    for (const FilePatch& part : patch.parts) changed.insert({part.old_path, part.new_path});
    changed.erase("");
    ProposedChange change{.before = before_,
                          .after = after_,
                          .base_name = "the patch's base",
                          .root = repository_ ? repository_->root() : patch.root};
    change.list_changed = [changed] { return std::vector(changed.begin(), changed.end()); };
    change.find_hidden = [hidden = hidden_, submodules = submodules_, repository = repository_,
                          changed](const auto& matters) {
      std::vector<HiddenPlace> places = hidden;
      for (const ChangedSubmodule& submodule : submodules) {
        std::ranges::move(
            FindHiddenSubmodules(*submodule.repository, submodule.before, submodule.after, matters),
            std::back_inserter(places));
      }
      if (!repository || !Disk().Has(JoinPath(repository->root(), ".gitmodules"))) return places;
      const auto is_left_alone = [&](const std::string& path) {
        return !changed.contains(path) && matters(path);
      };
      for (HiddenPlace& place :
           FindHiddenSubmodules(*repository, "", {GitSide::Kind::kIndex}, is_left_alone)) {
        place.is_changed = false;
        places.push_back(std::move(place));
      }
      return places;
    };
    return change;
  }

  const std::string& label_;
  const ProjectFiles& files_;
  SharedRepository repository_;
  std::shared_ptr<PatchedTree> before_, after_;
  std::vector<HiddenPlace> hidden_;
  std::vector<ChangedSubmodule> submodules_;
};

}  // namespace

PatchChange ChangeInPatch(const PlacedPatch& patch, const std::string& label,
                          const ProjectSpec& spec, const ProjectFiles& files) {
  return SideBuilder(label, files, RepositoryOf(spec, files)).Build(patch);
}

std::string DescribeMisfit(const std::string& label, const std::string& path) {
  return fmt::format("{} fits {} neither as it is nor as if it were applied already", label,
                     ShortPath(path));
}

}  // namespace opcompat
