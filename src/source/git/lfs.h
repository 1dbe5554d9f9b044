#pragma once

#include <string>
#include <string_view>

#include "source/git/repository.h"

namespace opcompat {

// Reads the files that Git LFS has already downloaded. It needs no git-lfs program, and downloads
// nothing.
class LfsStore {
 public:
  explicit LfsStore(const GitRepository& repository) : repository_(repository) {}

  // The file that `pointer` stands for. If the store lacks it, throws with the command that
  // fetches it for `revision`. `label` names the file in that message.
  std::string Read(std::string_view pointer, const std::string& label, const std::string& revision);

 private:
  const GitRepository& repository_;
  // Found on first use.
  std::string folder_;
};

}  // namespace opcompat
