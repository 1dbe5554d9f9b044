#include "gate/patch_targets.h"

#include <algorithm>
#include <optional>

#include "source/file_tree.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

// The path as it stands, and without its first folder, as `patch -p0` and `-p1` take it.
std::vector<std::string> Readings(const std::string& patch_path) {
  if (patch_path.empty()) return {};
  const std::size_t slash = patch_path.find('/');
  if (slash == std::string::npos || slash == 0) return {patch_path};
  return {patch_path, patch_path.substr(slash + 1)};
}

// The file of `place` that a path names from the working folder, `folder`, or a folder above.
std::optional<std::string> MatchByPath(const std::string& patch_path, const std::string& place,
                                       const std::string& folder) {
  const std::string wanted = NormalPath(place);
  std::vector<std::string> bases{NormalPath(".")};
  for (std::string base = NormalPath(folder); base != bases.back(); base = ParentOf(base)) {
    bases.push_back(base);
  }
  for (std::string base = ParentOf(bases[0]); base != "/"; base = ParentOf(base))
    bases.push_back(base);
  for (const std::string& reading : Readings(patch_path)) {
    for (const std::string& base : bases) {
      const std::string path =
          NormalPath(reading.starts_with('/') ? reading : JoinPath(base, reading));
      if (path == wanted) return place;
      if (path.starts_with(wanted + "/")) return JoinPath(place, path.substr(wanted.size() + 1));
      // The nearest folder that has such a file is the one that the patch was made in.
      if (Disk().KindOf(path) != FileTree::Kind::kMissing) break;
    }
  }
  return std::nullopt;
}

std::optional<std::string> MatchByName(const std::string& patch_path, const std::string& place) {
  const std::string name = FileNameOf(NormalPath(place));
  if (Disk().KindOf(place) != FileTree::Kind::kFolder) {
    return FileNameOf(patch_path) == name ? std::optional(place) : std::nullopt;
  }
  const std::size_t at = ("/" + patch_path).rfind("/" + name + "/");
  if (at == std::string::npos) return std::nullopt;
  return JoinPath(place, patch_path.substr(at + name.size() + 1));
}

// As `diff -u old.pbtxt new.pbtxt` does, whose names say nothing of the file that they stand for.
bool ComparesTwoFiles(const FilePatch& file) {
  return !file.is_rename && !file.old_path.empty() && !file.new_path.empty() &&
         FileNameOf(file.old_path) != FileNameOf(file.new_path);
}

}  // namespace

std::string WithoutSidePrefix(const std::string& patch_path) {
  return patch_path.starts_with("a/") || patch_path.starts_with("b/") ? patch_path.substr(2)
                                                                      : patch_path;
}

bool IsOnDisk(const std::string& patch_path, const std::string& folder) {
  const std::string path = WithoutSidePrefix(patch_path);
  return !path.starts_with('/') &&
         Disk().KindOf(JoinPath(folder, path)) != FileTree::Kind::kMissing;
}

PatchTargets FindPatchTargets(const std::vector<FilePatch>& patch,
                              const std::vector<std::string>& places, const std::string& folder) {
  const auto find_among_places = [&](const FilePatch& file, const auto& match) {
    std::optional<std::string> target;
    for (const std::string& place : places) {
      for (const std::string& path : {file.new_path, file.old_path}) {
        if (!target && !path.empty()) target = match(path, place);
      }
    }
    return target;
  };
  PatchTargets targets;
  std::vector<const FilePatch*> unmatched;
  for (const FilePatch& file : patch) {
    const auto target =
        find_among_places(file, [&](const std::string& path, const std::string& place) {
          return MatchByPath(path, place, folder);
        });
    (target ? targets.series[*target] : unmatched).push_back(&file);
  }
  const auto certain = targets.series;
  for (const FilePatch* file : unmatched) {
    const auto target =
        IsOnDisk(file->path(), folder) ? std::nullopt : find_among_places(*file, MatchByName);
    const bool is_usable = target && !certain.contains(*target);
    (is_usable ? targets.series[*target] : targets.others).push_back(file);
    targets.is_guessed = targets.is_guessed || is_usable;
  }
  if (targets.series.empty() && patch.size() == 1 && !places.empty() &&
      ComparesTwoFiles(patch[0])) {
    const std::string& place = IsNamedLikeHistory(patch[0].path()) ? places.front() : places.back();
    return {.series = {{place, targets.others}}, .is_guessed = true};
  }
  return targets;
}

}  // namespace opcompat
