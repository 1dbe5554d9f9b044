#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "source/cpp_options.h"
#include "source/git/commit_range.h"

namespace opcompat {

// Tells which of a list of commits leave a reading of C++ as it was.
class CommitChanges {
 public:
  // Both arguments must outlive this object.
  CommitChanges(const GitRepository& repository, const std::vector<Commit>& commits)
      : repository_(repository), commits_(commits) {}

  // `reading` is that of the sources at `paths` in the commit before the one at `index`. Returns
  // true if reading them at `index` must give the same.
  bool LeavesAlone(std::size_t index, const std::vector<std::string>& paths,
                   const CppReading& reading);

 private:
  struct ChangedFile {
    // Absolute.
    std::string path;
    // False for a link or a submodule, through which any other path may change.
    bool is_plain_file;
  };

  // Asks git about this commit and the next few hundred.
  void ListChangesFrom(std::size_t index);

  const GitRepository& repository_;
  const std::vector<Commit>& commits_;
  // By the commit's id.
  std::map<std::string, std::vector<ChangedFile>> changes_;
};

}  // namespace opcompat
