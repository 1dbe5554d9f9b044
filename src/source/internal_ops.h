#pragma once

#include <set>
#include <string>
#include <vector>

#include "history/changelog.h"
#include "registry/finding.h"
#include "registry/registry.h"

// TensorFlow's internal ops have names that start with "_". Its C++ registers them, but its
// ops.pbtxt, its releases and the lists of its libraries leave them out.
namespace opcompat {

// Tells which ops are absent from a registry by design.
class OmittedInternalOps {
 public:
  // `registry` must outlive this object.
  explicit OmittedInternalOps(const Registry& registry);

  // Whether `op`, which is from another source, is an internal op that the registry would lack
  // even if its build had the op.
  bool Contains(const OpEntry& op) const;

 private:
  const Registry& registry_;
  bool has_list_without_internal_ops_ = false, has_list_of_tensorflow_ = false;
  std::set<std::string> cpp_folders_;
};

// Erases the findings that an internal op was removed or added, where the side that lacks it does
// so by design. Adds a sentence to `notes` if there were any.
void ExcuseInternalOps(const Registry& before, const Registry& after, Findings& findings,
                       std::vector<std::string>& notes);
void ExcuseInternalOps(const Registry& before, const Registry& after, std::vector<Change>& changes,
                       std::vector<std::string>& notes);

// The sentence about ops that were left out of a comparison for that reason.
std::string DescribeOmittedInternalOps(const std::vector<std::string>& names);

}  // namespace opcompat
