#include "gate/hidden_places.h"

#include <algorithm>
#include <utility>

#include "source/project_files.h"

namespace opcompat {
namespace {

// How much of a project's ops or history a file or folder may contain.
enum class Share { kNothing, kSomeOps, kSomeHistory, kWhole };

// Tells which places one side of a change reads, or would read if they had files.
class SideNeeds {
 public:
  SideNeeds(const ProjectSpec& spec, const FileTree& tree, const ProjectState& state)
      : spec_(spec), tree_(tree), state_(state), files_(state.files) {}

  Share ShareOf(const std::string& path, bool may_be_folder) const {
    const auto lies_there = [&](const std::string& source) { return LiesIn(source, path); };
    if (std::ranges::any_of(files_.HistoryAndOps(), lies_there)) return Share::kWhole;
    if (LiesIn(spec_.config_path, path) || MayHoldHistory(path)) return Share::kSomeHistory;
    const auto reads_it = [&](const std::string& ops) {
      return MayBeReadAsOps(ops, path, may_be_folder);
    };
    const bool has_ops =
        std::ranges::any_of(files_.ops, reads_it) || MayHoldHeader(path) || MayOutrankOps(path);
    return has_ops ? Share::kSomeOps : Share::kNothing;
  }

  // Submodules cannot matter if the ops and the history are both lists in the repository itself.
  // C++ may include headers from a submodule, and missing files may be in one.
  bool MayNeedSubmodules(const std::string& root) const {
    const auto is_plain_file = [&](const std::optional<std::string>& path) {
      return path && tree_.Has(*path) && FindWorkTree(*path) == root;
    };
    return !state_.reading.files.empty() || !state_.ops ||
           !std::ranges::all_of(files_.ops, is_plain_file) || !state_.history ||
           state_.history->ops().empty() || !is_plain_file(files_.history);
  }

 private:
  bool IsPath(const std::optional<std::string>& spelling) const {
    return spelling && *spelling != "-" && !IsReleaseSpelling(*spelling);
  }

  // Whether `file` is within `place`, either as its path is written or after links are resolved.
  bool LiesIn(const std::optional<std::string>& file, const std::string& place) const {
    return IsPath(file) &&
           (IsWithin(NormalPath(*file), place) || IsWithin(tree_.Resolve(*file), place));
  }

  bool Holds(const std::optional<std::string>& folder, const std::string& path) const {
    return IsPath(folder) && IsWithin(path, tree_.Resolve(*folder));
  }

  bool MayHoldHistory(const std::string& path) const {
    if (Holds(files_.history, path)) return path.ends_with(".pbtxt");
    if (!IsNamedLikeHistory(path) || (files_.is_history_named && state_.history)) return false;
    // A history that is found by its name may outrank the one that was read.
    const std::string folder = IsPath(files_.history) ? ParentOf(*files_.history) : spec_.folder;
    const bool is_history_file =
        path.ends_with(".pbtxt") || FileNameOf(path).find('.') == std::string::npos;
    const auto is_beside = [&](const std::string& ops) {
      return IsPath(ops) && Holds(ParentOf(ops), path);
    };
    return is_history_file && (Holds(folder, path) || std::ranges::any_of(files_.ops, is_beside));
  }

  bool MayBeReadAsOps(const std::string& ops, const std::string& path, bool may_be_folder) const {
    if (!Holds(ops, path)) return false;
    const bool is_cpp = !state_.ops || !state_.reading.files.empty();
    if (!is_cpp || (files_.ops.size() > 1 && path.ends_with(".pbtxt")))
      return path.ends_with(".pbtxt");
    const std::string inner = path.substr(tree_.Resolve(ops).size());
    return (may_be_folder || (IsCppFile(path) && !IsCppTest(path))) &&
           inner.find("/.") == std::string::npos &&
           ExcludesMatching(files_.cpp.excludes, tree_, ops, path).empty();
  }

  bool MayHoldHeader(const std::string& path) const {
    const std::set<std::string>& tried = state_.reading.paths_tried;
    const auto inner = tried.lower_bound(path + "/");
    return tried.contains(path) || (inner != tried.end() && IsWithin(*inner, path)) ||
           (!state_.ops && std::ranges::any_of(files_.cpp.include_folders, [&](const auto& folder) {
             return LiesIn(folder, path);
           }));
  }

  // Whether `path` may contain an ops.pbtxt that would be chosen instead of the one that was read,
  // since the first default location that has one wins.
  bool MayOutrankOps(const std::string& path) const {
    const std::vector<std::string> usual = UsualOpsPaths(spec_.folder);
    const auto ours =
        files_.ops.size() == 1 ? std::ranges::find(usual, files_.ops[0]) : usual.end();
    return spec_.flags.ops.empty() && (ours != usual.end() || files_.ops.empty()) &&
           std::any_of(usual.begin(), ours, [&](const auto& ops) { return LiesIn(ops, path); });
  }

  const ProjectSpec& spec_;
  const FileTree& tree_;
  const ProjectState& state_;
  const ProjectFiles& files_;
};

struct NeededPlace {
  HiddenPlace place{};
  Share at_base = Share::kNothing, today = Share::kNothing;

  Share Largest() const { return std::max(at_base, today); }
};

std::vector<NeededPlace> FindNeededPlaces(const ProjectSpec& spec, const ProposedChange& change,
                                          const ProjectState& base, const ProjectState& today) {
  const SideNeeds before(spec, *change.before, base);
  const SideNeeds after(spec, *change.after, today);
  if (change.repository != nullptr && !before.MayNeedSubmodules(change.root) &&
      !after.MayNeedSubmodules(change.root))
    return {};
  const auto weigh = [&](HiddenPlace place) {
    NeededPlace needed{.at_base = before.ShareOf(place.path, place.may_be_folder),
                       .today = after.ShareOf(place.path, place.may_be_folder)};
    // If the base seems to have no history or no ops, they may be in any hidden place.
    const bool was_there = place.is_removed || change.before->Has(place.path);
    if (was_there && !base.history && IsNamedLikeHistory(place.path))
      needed.at_base = std::max(needed.at_base, Share::kSomeHistory);
    if (was_there && !base.history && !base.ops &&
        (place.may_be_folder || IsCppFile(place.path) || IsNamedLikeOpList(place.path)))
      needed.at_base = std::max(needed.at_base, Share::kSomeOps);
    needed.place = std::move(place);
    return needed;
  };
  const auto matters = [&](const std::string& path) {
    return weigh({.path = path, .is_removed = true}).Largest() != Share::kNothing;
  };
  std::vector<NeededPlace> places;
  for (HiddenPlace& place : change.find_hidden(matters)) {
    NeededPlace needed = weigh(std::move(place));
    if (needed.Largest() != Share::kNothing) places.push_back(std::move(needed));
  }
  return places;
}

}  // namespace

Blindness AssessHiddenPlaces(const ProjectSpec& spec, const ProposedChange& change,
                             const ProjectState& base, const ProjectState& today) {
  Blindness blindness;
  for (const NeededPlace& needed : FindNeededPlaces(spec, change, base, today)) {
    const HiddenPlace& place = needed.place;
    // If a file of ops was removed, the base's history still shows which ops must exist.
    const bool history_covers_it =
        place.is_removed && base.history && needed.Largest() == Share::kSomeOps;
    // Ops that only the base reads from an unchanged place were dropped by the change.
    const bool is_dropped = needed.today == Share::kNothing && base.ops;
    if (needed.today == Share::kWhole) throw Error("{}", place.problem);
    if (history_covers_it) {
      blindness.base_gap = place.problem;
    } else if (!place.is_changed && !is_dropped && needed.Largest() != Share::kWhole) {
      blindness.notes.push_back(fmt::format("Not checked: {}", place.problem));
    } else if (blindness.doubt.empty()) {
      blindness.doubt = place.problem;
    }
  }
  return blindness;
}

void BlameHiddenPlaces(const ProjectSpec& spec, const ProposedChange& change,
                       const ProjectState& base, const ProjectState& today, const Error& error) {
  const std::vector<NeededPlace> places = FindNeededPlaces(spec, change, base, today);
  const auto worst = std::ranges::max_element(places, {}, &NeededPlace::Largest);
  if (worst == places.end()) return;
  if (worst->Largest() == Share::kWhole) throw Error("{}", worst->place.problem);
  // Only today's side is considered, because a base that failed to load seems to need every place.
  if (worst->today != Share::kNothing)
    throw Error("{}\nThe cause may be that {}", error.what(), worst->place.problem);
}

}  // namespace opcompat
