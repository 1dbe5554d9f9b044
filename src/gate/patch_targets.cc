#include "gate/patch_targets.h"

#include <algorithm>
#include <optional>

#include "extract/source_tree.h"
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

// Where a patch may have been made: the working folder, `folder`, and the folders above them.
std::vector<std::string> Bases(const std::string& folder) {
  std::vector<std::string> bases{NormalPath(".")};
  for (std::string base = NormalPath(folder); base != bases.back(); base = ParentOf(base)) {
    bases.push_back(base);
  }
  for (std::string base = ParentOf(bases[0]); base != "/"; base = ParentOf(base))
    bases.push_back(base);
  return bases;
}

std::string Resolve(const std::string& base, const std::string& reading) {
  return RealPath(reading.starts_with('/') ? reading : JoinPath(base, reading));
}

// The file of `place` that a path names from one of the bases.
std::optional<std::string> MatchByPath(const std::string& patch_path, const std::string& place,
                                       const std::string& folder) {
  const std::string wanted = RealPath(place);
  const std::vector<std::string> bases = Bases(folder);
  for (const std::string& reading : Readings(patch_path)) {
    for (const std::string& base : bases) {
      const std::string path = Resolve(base, reading);
      if (path == wanted) return place;
      if (path.starts_with(wanted + "/")) return JoinPath(place, path.substr(wanted.size() + 1));
      // The nearest folder that has such a file is the one that the patch was made in.
      if (Disk().Has(path)) break;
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

// Where the file is or would be after the patch. One that is on neither side of the disk is taken
// to be from the top of the repository if the patch adds or deletes it, and else to be foreign.
std::optional<std::string> LocateOnDisk(const FilePatch& file, const std::string& folder) {
  const std::vector<std::string> bases = Bases(folder);
  const std::vector<std::string> now = Readings(file.path());
  const std::vector<std::string> then = Readings(file.old_path);
  for (const std::string& base : bases) {
    for (std::size_t index = 0; index < now.size(); ++index) {
      const std::string path = Resolve(base, now[index]);
      if (Disk().Has(path) || (index < then.size() && Disk().Has(Resolve(base, then[index]))))
        return path;
    }
  }
  if (!file.old_path.empty() && !file.new_path.empty()) return std::nullopt;
  const auto top = std::ranges::find_if(
      bases, [](const std::string& base) { return Disk().Has(JoinPath(base, ".git")); });
  return Resolve(top == bases.end() ? folder : *top, WithoutSidePrefix(file.path()));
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
  return !path.starts_with('/') && (Disk().Has(JoinPath(folder, path)) || Disk().Has(path));
}

void AddCppFiles(const std::string& folder, PatchTargets& targets) {
  std::erase_if(targets.others, [&](const FilePatch* file) {
    const auto path = IsCppFile(file->path()) ? LocateOnDisk(*file, folder) : std::nullopt;
    if (path) targets.series[*path].push_back(file);
    return path.has_value();
  });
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
