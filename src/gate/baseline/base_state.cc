#include "gate/baseline/base_state.h"

#include <algorithm>

#include "gate/baseline/conflict_markers.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

using MaybePath = std::optional<std::string>;

class BaseLocator {
 public:
  BaseLocator(const ProjectSpec& spec, const ProposedChange& change, const ProjectFiles& today,
              const std::optional<ConfigFile>& config)
      : spec_(spec), change_(change), today_(today), base_{.files = {.config = config}} {
    try {
      if (config) settings_ = spec.parse_config(*config);
    } catch (const Error&) {
      // The change that fixes a broken config must be able to pass.
      base_.files.config.reset();
    }
  }

  BaseFiles Locate() && {
    LocateOps();
    LocateHistory();
    ChooseCppOptions();
    return std::move(base_);
  }

 private:
  bool Exists(const MaybePath& path) const {
    return path && (IsReleaseSpelling(*path) || change_.HadPath(*path));
  }

  bool AnyExists(const SourceList& paths) const {
    return std::ranges::any_of(paths, [&](const std::string& path) { return Exists(path); });
  }

  // Returns the path in the base that corresponds to one of today's sources. Returns nullopt for a
  // source that is not a path in the repository.
  MaybePath PathOf(const MaybePath& spelling) const {
    if (!spelling || *spelling == "-" || IsReleaseSpelling(*spelling)) return std::nullopt;
    std::string path = *spelling;
    if (!IsPathInTree(*change_.after, path)) {
      const std::optional<RevisionPath> revision = SplitRevision(path);
      if (!revision || change_.repository == nullptr) return std::nullopt;
      path = change_.repository->PathOnDisk(revision->path);
    }
    const bool is_outside = change_.repository != nullptr && !change_.repository->Holds(path);
    return is_outside ? std::nullopt : MaybePath(path);
  }

  // PathOf for each source. A release that goes with paths is the same on both sides.
  SourceList PathsOf(const SourceList& sources) const {
    SourceList paths;
    for (const std::string& source : sources) {
      if (MaybePath path = IsReleaseSpelling(source) ? source : PathOf(source))
        paths.push_back(std::move(*path));
    }
    return std::ranges::all_of(paths, IsReleaseSpelling) ? SourceList() : paths;
  }

  // If --config names a file that the base lacks, the change may be adding a new library. The files
  // in the default locations then belong to another library, and must not be used as its base.
  bool MaySearchUsualPlaces() const { return settings_ || !spec_.is_config_named; }

  // The ops that this command would have checked at the base.
  SourceList OwnOps() const {
    if (SourceList paths = PathsOf(spec_.flags.ops); !paths.empty()) return paths;
    if (settings_ && !settings_->ops.empty()) return settings_->ops;
    return MaySearchUsualPlaces() ? UsualOps(*change_.before, spec_.folder) : SourceList();
  }

  void LocateOps() {
    const SourceList own = OwnOps();
    const SourceList todays = PathsOf(today_.ops);
    // A project's first config may name the C++ from which its ops.pbtxt is generated. Today's C++
    // is then compared with the base's C++, and today's ops.pbtxt with the base's ops.pbtxt.
    const bool is_first_named =
        !settings_ && today_.config && !own.empty() && change_.after->Has(own.front());
    const bool takes_todays = AnyExists(todays) && (is_first_named || !AnyExists(own));
    base_.files.ops = takes_todays || own.empty() ? todays : own;
    for (const std::string& path : own) {
      if (!todays.empty() && std::ranges::count(todays, NormalPath(path), NormalPath) == 0)
        base_.former_ops.push_back(path);
    }
  }

  void LocateHistory() {
    ProjectFiles& files = base_.files;
    files.history = PathOf(today_.history);
    files.is_history_named = today_.is_history_named;
    if (!spec_.flags.history.empty()) return;
    if (settings_ && !settings_->history.empty()) {
      if (Exists(settings_->history) || !Exists(files.history)) files.history = settings_->history;
      files.is_history_named = true;
      return;
    }
    // Likewise, if --ops names a path that the base lacks, the change may be adding a new library.
    SourceList paths = files.ops;
    std::erase_if(
        paths, [&](const std::string& path) { return IsReleaseSpelling(path) || !Exists(path); });
    if (!MaySearchUsualPlaces() ||
        (paths.empty() && !spec_.flags.ops.empty() && !files.ops.empty()))
      return;
    if (SourceList found = FindHistories(*change_.before, spec_.folder, paths); !found.empty()) {
      files.history = std::move(found.front());
      files.is_history_named = false;
    }
  }

  // Today's excludes, except any that would hide what the change does to a file.
  std::vector<std::string> HarmlessExcludes() const {
    std::vector<std::string> globs = today_.cpp.excludes;
    if (globs.empty() || !AnyExists(base_.files.ops)) return globs;
    for (const std::string& path : change_.list_changed()) {
      if (!change_.before->Has(path) || !HoldsCpp(*change_.before, path)) continue;
      for (const std::string& source : base_.files.ops) {
        for (const std::string& glob : ExcludesMatching(globs, *change_.before, source, path)) {
          if (std::ranges::count(spec_.flags.cpp.excludes, glob) == 0) std::erase(globs, glob);
        }
      }
    }
    return globs;
  }

  void ChooseCppOptions() {
    CppOptions& options = base_.files.cpp;
    base_.unborrowed_cpp = Combine(spec_.flags.cpp, settings_ ? settings_->cpp : CppOptions());
    if (settings_) {
      base_.own_cpp = settings_->cpp;
      options = base_.unborrowed_cpp;
      return;
    }
    options = today_.cpp;
    options.excludes = HarmlessExcludes();
    // With --ops, this command would have worked at the base without a config. So the base is read
    // with the include folders and defines of the flags, and today's config is only a fallback.
    if (spec_.flags.ops.empty()) return;
    const CppOptions borrowed = options;
    options.include_folders = spec_.flags.cpp.include_folders;
    options.defines = spec_.flags.cpp.defines;
    if (options != borrowed) base_.fallback_cpp = borrowed;
  }

  const ProjectSpec& spec_;
  const ProposedChange& change_;
  const ProjectFiles& today_;
  std::optional<ProjectSettings> settings_;
  BaseFiles base_;
};

// Returns false if the ops cannot be read with the state's options.
bool TryLoadOps(const Sources& sources, const FileTree& tree, const SourceList& paths,
                ProjectState& state) {
  state.reading = {};
  state.ops_error.clear();
  try {
    state.ops = sources.LoadRegistry(tree, paths, state.files.cpp, state.reading);
  } catch (const MissingGitData&) {
    throw;
  } catch (const NoOpsError&) {
    // The ops may have been elsewhere, so this is like a missing file.
    return false;
  } catch (const Error& error) {
    state.ops_error = error.what();
  }
  return state.ops.has_value();
}

}  // namespace

BaseFiles LocateBase(const ProjectSpec& spec, const ProposedChange& change,
                     const ProjectFiles& today, const std::optional<ConfigFile>& config) {
  return BaseLocator(spec, change, today, config).Locate();
}

bool NamesRelease(const BaseFiles& base) {
  return std::ranges::any_of(base.files.HistoryAndOps(), IsReleaseSpelling);
}

ProjectState LoadBase(Sources& sources, const ProposedChange& change, const BaseFiles& base) {
  ProjectState state{.files = base.files};
  if (const MaybePath& history = base.files.history; history && IsReleaseSpelling(*history)) {
    state.history = sources.LoadHistory(*history);
  } else if (history && change.HadPath(*history) &&
             !IsEmptyHistoryFolder(*change.before, *history)) {
    LoadHistoryDespiteConflicts(sources, *change.before, *history, state);
  }
  SourceList paths;
  std::vector<Registry> parts;
  for (const std::string& source : base.files.ops) {
    if (IsReleaseSpelling(source)) {
      parts.push_back(sources.LoadRegistry(SourceList{source}));
    } else if (change.HadPath(source)) {
      paths.push_back(source);
    }
  }
  if (!paths.empty() && !TryLoadOps(sources, *change.before, paths, state) && base.fallback_cpp) {
    state.files.cpp = *base.fallback_cpp;
    TryLoadOps(sources, *change.before, paths, state);
  }
  if (state.ops) parts.push_back(std::move(*state.ops));
  if (!parts.empty() && state.ops_error.empty()) state.ops = CombineRegistries(std::move(parts));
  return state;
}

}  // namespace opcompat
