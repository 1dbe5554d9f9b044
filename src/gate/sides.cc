#include "gate/sides.h"

#include <filesystem>
#include <future>

#include "gate/baseline/base_search.h"

namespace opcompat {
namespace {

// A config that git ignores, or that is outside the repository, belongs to neither side of the
// change. Its settings apply to both sides, as flags do.
ProjectSpec WithConfigAsFlags(ProjectSpec spec, const ConfigFile& config) {
  const ProjectSettings settings = spec.parse_config(config);
  if (spec.flags.ops.empty()) spec.flags.ops = settings.ops;
  if (spec.flags.history.empty()) spec.flags.history = settings.history;
  spec.flags.cpp = Combine(spec.flags.cpp, settings.cpp);
  return spec;
}

void Load(Sources& sources, const ProjectSpec& spec, const ProposedChange& change,
          const Sides* same_today, Sides& sides) {
  // Git does most of the base's work, in its own process, while today's files are parsed.
  std::future<ProjectState> base =
      std::async(NamesRelease(sides.base_files) ? std::launch::deferred : std::launch::async,
                 [&] { return LoadBase(sources, change, sides.base_files); });
  if (same_today == nullptr) {
    sides.today = LoadToday(sources, *change.after, sides.today.files);
    sides.outranked = BorrowOutrankedEntries(sources, *change.after, sides.today);
  } else {
    sides.today = same_today->today;
    sides.outranked = same_today->outranked;
  }
  sides.base = base.get();
  SearchBase(sources, spec, change, sides.today, sides.base_files, sides.base);
  sides.has_base_borrowed =
      !BorrowOutrankedEntries(sources, *change.before, sides.base).findings.empty();
}

}  // namespace

Sides LoadSides(Sources& sources, const ProjectSpec& named, const ProposedChange& change,
                const Sides* same_today) {
  const bool is_config_unversioned =
      named.config && (std::filesystem::is_other(named.config_path) || named.config_path == "-" ||
                       change.after->IsUnversioned(named.config_path));
  // A config that is not staged yet says where the files are, but its waivers do not count.
  const bool is_config_unstaged = named.config && !change.after->Has(named.config_path) &&
                                  !change.before->Has(named.config_path);
  const ProjectSpec spec =
      is_config_unversioned || is_config_unstaged ? WithConfigAsFlags(named, *named.config) : named;
  std::optional<ConfigFile> config;
  std::optional<ConfigFile> base_config;
  if (!is_config_unversioned) {
    config = ReadConfigFile(*change.after, spec.config_path);
    base_config = ReadConfigFile(*change.before, spec.config_path);
  }
  Sides sides{.today = {.files = LocateProject(spec, *change.after, config)}};
  sides.base_files = LocateBase(spec, change, sides.today.files, base_config);
  sides.base.files = sides.base_files.files;
  try {
    Load(sources, spec, change, same_today, sides);
  } catch (const Error& error) {
    BlameHiddenPlaces(spec, change, sides.base, sides.today, error);
    throw;
  }
  sides.blindness = AssessHiddenPlaces(spec, change, sides.base, sides.today);
  if (is_config_unversioned) sides.base.files.config = sides.today.files.config = named.config;
  return sides;
}

}  // namespace opcompat
