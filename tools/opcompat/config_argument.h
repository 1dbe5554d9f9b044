#pragma once

#include <optional>
#include <string>

#include "command.h"
#include "policy/config.h"
#include "source/file_tree.h"

namespace opcompat {

// `--config FILE`, and the config of this run. A command's parts share one: Arguments::config().
class ConfigArgument {
 public:
  void Declare(Arguments& arguments);

  // Where to look instead of the working folder. `folder` is another argument's value.
  void LookIn(const std::string& folder) { folder_ = &folder; }

  // For a command that writes the config: --config may name a file that is not there.
  void AllowAbsence() { may_be_absent_ = true; }

  // What --config was given, or "".
  const std::string& given_path() const { return given_path_; }
  // Where the config is, or would be.
  std::string Path() const;

  // Where there is no config: the nearest one above, within the repository. Else "".
  std::string FindAbove();

  // Read once. Empty if there is no file.
  const Config& Get();
  // As it is in another tree. Empty if it is missing or broken there.
  Config In(const FileTree& tree);

 private:
  std::string given_path_;
  const std::string* folder_ = nullptr;
  bool may_be_absent_ = false;
  std::optional<Config> config_;
};

}  // namespace opcompat
