#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "extract/tensorflow/tree_headers.h"
#include "source/cpp_options.h"

namespace opcompat {

// Decides what the names of dtypes mean in a source, and remembers where that was a guess. Safe to
// call from many threads.
class DtypeChooser {
 public:
  struct Choice {
    BuildDtypes dtypes{};
    // The classes that were taken from the newest release, for want of anything better.
    std::set<std::string> guessed{};
  };
  // The type classes that attrs were read with on a guess, by op and attr.
  using Guesses = std::map<std::pair<std::string, std::string>, std::set<std::string>>;

  // Each class comes from the first of these that has it: the headers of the tree that holds the
  // source, the release that the options name, the headers in an include folder, the release that
  // either headers belong to, and the newest release.
  Choice Choose(TreeHeaders headers, const CppOptions& options);
  void RecordUses(const Choice& choice, const std::vector<TypeClassUse>& uses);

  // Call these after all reading is done.
  const Guesses& guesses() const { return guesses_; }
  // False if each source had headers that outranked the named release.
  bool has_used_named_release() const { return has_used_named_release_; }

 private:
  // An empty `spelling` means the release nearest to `version`, or else the newest.
  const TypeClasses& ClassesOf(const std::string& spelling, std::optional<VersionNumber> version);

  std::mutex mutex_;
  std::map<std::pair<std::string, std::optional<VersionNumber>>, TypeClasses> by_release_;
  Guesses guesses_;
  bool has_used_named_release_ = false;
};

}  // namespace opcompat
