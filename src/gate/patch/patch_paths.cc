#include "gate/patch/patch_paths.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <utility>

#include "base/file.h"
#include "extract/source_tree.h"
#include "pbtxt/patch/apply_patch.h"
#include "source/git/repository.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

// The most leading folders to strip from a path, as with `patch -p`, beyond git's "a/" and "b/".
constexpr int kMostFoldersStripped = 2;

// One way to map a patch's paths to the disk: strip some leading folders and start from `root`.
struct Origin {
  std::string root{};
  int stripped = 0;
};

// The evidence that an origin is the right one. A greater value is better.
struct Support {
  std::size_t files_found = 0, folders_found = 0;
  int folders_kept = 0;
  std::size_t files_fitting = 0;

  auto operator<=>(const Support&) const = default;
};

// Returns nullopt if the name has too few folders to strip. A link in the last part is not
// followed.
std::optional<std::string> PathFrom(const Origin& origin, std::string_view name) {
  if (name.empty()) return "";
  for (int count = 0; count < origin.stripped; ++count) {
    const std::size_t slash = name.find('/', 1);
    if (slash == std::string_view::npos) return std::nullopt;
    name.remove_prefix(slash + 1);
  }
  const std::string path = NormalPath(std::filesystem::path(origin.root) / name);
  return JoinPath(RealPath(ParentOf(path)), FileNameOf(path));
}

// Whether the part compares two differently named files, as `diff -u old.pbtxt new.pbtxt` does.
// Neither name need be that of the project's file.
bool ComparesTwoFiles(const FilePatch& part) {
  return part.move == FilePatch::Move::kNone && !part.old_path.empty() && !part.new_path.empty() &&
         part.old_path != part.new_path;
}

std::optional<std::vector<FilePatch>> PartsFrom(const Origin& origin,
                                                std::vector<FilePatch> parts) {
  for (FilePatch& part : parts) {
    for (std::string* name : {&part.old_path, &part.new_path}) {
      std::optional<std::string> path = PathFrom(origin, *name);
      if (!path) return std::nullopt;
      *name = std::move(*path);
    }
  }
  return parts;
}

// If the part compares two files, sets both of its paths to the one that the project reads.
void SettleOnOnePath(FilePatch& part, const ProjectFiles& files) {
  if (!ComparesTwoFiles(part)) return;
  const auto rank = [&](const std::string& path) {
    const FilePatch alone{.new_path = path};
    return std::pair(Touches(alone, files.ops) || Touches(alone, files.history), Disk().Has(path));
  };
  if (rank(part.old_path) > rank(part.new_path)) part.new_path = part.old_path;
  part.old_path = part.new_path;
}

std::size_t CountFoldersOnDisk(const std::string& path, const std::string& root) {
  std::size_t count = 0;
  for (std::string folder = ParentOf(path); folder != root && IsWithin(folder, root);
       folder = ParentOf(folder))
    count += Disk().Has(folder) ? 1 : 0;
  return count;
}

Support Weigh(const Origin& origin, std::vector<FilePatch> parts, const ProjectFiles& files) {
  Support support{.folders_kept = -origin.stripped};
  for (const FilePatch& part : parts)
    support.folders_found += CountFoldersOnDisk(part.path(), origin.root);
  std::erase_if(parts, [](const FilePatch& part) { return !IsOnDisk(part); });
  for (FilePatch& part : parts) SettleOnOnePath(part, files);
  const PatchedFiles versions = RecoverVersions(parts, [](const std::string& path) {
    return std::filesystem::is_regular_file(path) ? std::optional(ReadFile(path)) : std::nullopt;
  });
  for (const FilePatch& part : parts) {
    const bool fits =
        part.omission != FilePatch::Omission::kNone || !versions.misfits.contains(part.path());
    // If the patch adds or deletes a file, one on disk with the same name but other contents is not
    // evidence.
    support.files_found += fits || IsModification(part) ? 1 : 0;
    support.files_fitting += fits ? 1 : 0;
  }
  return support;
}

// The folders in which a patch may have been made, the likeliest first.
std::vector<std::string> PossibleRoots(const ProjectFiles& files, const std::string& folder) {
  std::vector<std::string> roots;
  const auto add = [&](const std::string& root) {
    if (std::ranges::find(roots, root) == roots.end()) roots.push_back(root);
  };
  add(RealPath("."));
  SourceList starts{folder, "."};
  starts.insert(starts.end(), files.ops.begin(), files.ops.end());
  if (files.history) starts.push_back(*files.history);
  for (const std::string& start : starts) {
    std::string root = RealPath(start);
    if (Disk().KindOf(root) == FileTree::Kind::kFolder) add(root);
    while (root != "/") add(root = ParentOf(root));
  }
  return roots;
}

// Returns nullopt if the disk has none of the patch's files or folders.
std::optional<Origin> FindOrigin(const std::vector<FilePatch>& patch, const ProjectFiles& files,
                                 const std::string& folder) {
  std::optional<Origin> best;
  Support most;
  for (const std::string& root : PossibleRoots(files, folder)) {
    for (Origin origin{root}; origin.stripped <= kMostFoldersStripped; ++origin.stripped) {
      std::optional<std::vector<FilePatch>> parts = PartsFrom(origin, patch);
      if (!parts) break;
      const Support support = Weigh(origin, std::move(*parts), files);
      if (support > most) std::tie(best, most) = std::pair(origin, support);
    }
  }
  return best;
}

// Maps the patch's `name` to a file of the project. If `place` is a file, the file names must be
// equal. If it is a folder, `name` must go through a folder with the same name.
std::optional<std::string> MatchByName(const std::string& name, const std::string& place) {
  const std::string last = FileNameOf(NormalPath(place));
  if (Disk().KindOf(place) != FileTree::Kind::kFolder)
    return FileNameOf(name) == last ? std::optional(RealPath(place)) : std::nullopt;
  const std::size_t at = ("/" + name).rfind("/" + last + "/");
  if (at == std::string::npos) return std::nullopt;
  return JoinPath(RealPath(place), name.substr(at + last.size() + 1));
}

void Redirect(FilePatch& part, const std::string& path, PlacedPatch& placed) {
  placed.names[path] = placed.names.at(part.path());
  placed.guessed.insert(path);
  if (!part.old_path.empty()) part.old_path = path;
  if (!part.new_path.empty()) part.new_path = path;
}

// Matches parts by file name, because users copy ops.pbtxt and its history out of TensorFlow's tree
// and then check patches that have TensorFlow's paths.
void RedirectByName(const std::string& place, bool has_origin, PlacedPatch& placed) {
  if (std::ranges::any_of(placed.parts, [&](const auto& part) { return Touches(part, place); }))
    return;
  for (FilePatch& part : placed.parts) {
    if (part.move != FilePatch::Move::kNone || IsOnDisk(part)) continue;
    if (has_origin && !IsModification(part)) continue;
    if (const std::optional<std::string> path = MatchByName(placed.names.at(part.path()), place))
      Redirect(part, *path, placed);
  }
}

void RedirectComparison(FilePatch& part, const ProjectFiles& files, PlacedPatch& placed) {
  if (Touches(part, files.ops) || Touches(part, files.history) || IsCppFile(part.path())) return;
  const bool is_history = files.ops.empty() || (files.history && IsNamedLikeHistory(part.path()));
  if (is_history && files.history) Redirect(part, RealPath(*files.history), placed);
  if (!is_history && files.ops.size() == 1) Redirect(part, RealPath(files.ops[0]), placed);
}

}  // namespace

PlacedPatch PlacePatch(const std::vector<FilePatch>& patch, const ProjectFiles& files,
                       const std::string& folder) {
  const std::optional<Origin> found = FindOrigin(patch, files, folder);
  const Origin origin = found ? *found : Origin{FindWorkTree(folder).value_or(RealPath(folder))};
  PlacedPatch placed{.parts = PartsFrom(origin, patch).value_or(patch), .root = origin.root};
  for (std::size_t index = 0; index < patch.size(); ++index) {
    FilePatch& part = placed.parts[index];
    placed.names[part.old_path] = patch[index].old_path;
    placed.names[part.new_path] = patch[index].new_path;
    SettleOnOnePath(part, files);
    if (origin.stripped > 0) placed.guessed.insert(part.path());
  }
  for (const std::string& place : files.HistoryAndOps())
    RedirectByName(place, found.has_value(), placed);
  if (patch.size() == 1 && ComparesTwoFiles(patch[0]))
    RedirectComparison(placed.parts[0], files, placed);
  return placed;
}

bool IsModification(const FilePatch& part) { return part.old_path == part.new_path; }

bool IsOnDisk(const FilePatch& part) {
  return (!part.old_path.empty() && Disk().Has(part.old_path)) ||
         (!part.new_path.empty() && Disk().Has(part.new_path));
}

bool Touches(const FilePatch& part, const std::optional<std::string>& place) {
  if (!place) return false;
  const std::string real = RealPath(*place);
  const auto is_in_place = [&](const std::string& path) {
    return !path.empty() && (IsWithin(path, real) || path == NormalPath(*place));
  };
  return is_in_place(part.new_path) ||
         (part.move != FilePatch::Move::kCopy && is_in_place(part.old_path));
}

bool Touches(const FilePatch& part, const SourceList& places) {
  return std::ranges::any_of(places,
                             [&](const std::string& place) { return Touches(part, place); });
}

}  // namespace opcompat
