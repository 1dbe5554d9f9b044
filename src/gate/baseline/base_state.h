#pragma once

#include <optional>
#include <string>

#include "gate/change.h"
#include "gate/project_state.h"

// The project before a change, read with its own config, headers and submodule commits.
namespace opcompat {

// Where the base's files are, and the options to read them with.
struct BaseFiles {
  ProjectFiles files{};
  // The options that the base's own config in git sets. `files.cpp` may have more.
  CppOptions own_cpp{};
  // Those and the flags, with nothing from today's config.
  CppOptions unborrowed_cpp{};
  // For a base that has no config: today's options, to use if it cannot be read without them.
  std::optional<CppOptions> fallback_cpp{};
  // The paths of the ops that this command would have checked at the base, and does not today.
  SourceList former_ops{};
  // True if the base's ops were not at the expected path, and were collected from other files.
  bool is_gathered = false;
  // True if a search of the whole base found ops, although none of today's.
  bool has_other_ops = false;
};

// Looks for the base's files at the paths that the flags and the base's `config` give, and then at
// today's paths.
BaseFiles LocateBase(const ProjectSpec& spec, const ProposedChange& change,
                     const ProjectFiles& today, const std::optional<ConfigFile>& config);

// If the ops cannot be read, the error goes into `ops_error`. Throws if the history cannot be read,
// or if git lacks any data. This may run in parallel with loading today's files, unless
// NamesRelease is true.
ProjectState LoadBase(Sources& sources, const ProposedChange& change, const BaseFiles& base);

bool NamesRelease(const BaseFiles& base);

}  // namespace opcompat
