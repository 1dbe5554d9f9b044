#pragma once

#include <optional>
#include <string>

#include "gate/change.h"
#include "gate/project.h"
#include "source/git/submodules.h"

namespace opcompat {

// Returns the top of the checkout in which revisions are looked up. That is the checkout with the
// project's files or, if those are in a submodule, the outer checkout that has the config.
std::optional<std::string> FindProjectCheckout(const ProjectSpec& spec);

// The submodules that cannot be seen, among those for whose path `matters` is true.
std::vector<HiddenPlace> FindHiddenSubmodules(
    const GitRepository& repository, const std::string& before, const GitSide& after,
    const std::function<bool(const std::string&)>& matters);

// The change from the commit `before`, which is "" in a repository with no commit, to `after`.
ProposedChange ChangeInGit(const SharedRepository& repository, const std::string& before,
                           const GitSide& after, std::string base_name);

}  // namespace opcompat
