#pragma once

#include <optional>
#include <string>

#include "gate/change.h"
#include "gate/project_state.h"

// The project before a change, read with its own config, headers and submodule commits.
namespace opcompat {

// Where the base has its files, and what its reading rests on.
struct BaseFiles {
  ProjectFiles files{};
  // The options that the base's own config in git sets. `files.cpp` may have more.
  CppOptions own_cpp{};
  // For a base that has no config: today's options, to use if it cannot be read without them.
  std::optional<CppOptions> fallback_cpp{};
  // The ops that the same command checked at the base, if it checks others today.
  std::optional<std::string> former_ops{};
  // True if its ops were not in their place, and were gathered from the files that had them.
  bool is_gathered = false;
  // True if a search of the whole base found ops, although none of today's.
  bool has_other_ops = false;
};

// Looks where `config`, which is the base's, and the flags lead, and then where today's files are.
BaseFiles LocateBase(const ProjectSpec& spec, const Change& change, const ProjectFiles& today,
                     const std::optional<ConfigFile>& config);

// Ops that cannot be read are recorded in `ops_error`. A history that cannot be read throws, and
// so does anything that git lacks. This may run beside the loading of today's files, unless
// NamesRelease is true.
ProjectState LoadBase(Sources& sources, const Change& change, const BaseFiles& base);

bool NamesRelease(const BaseFiles& base);

}  // namespace opcompat
