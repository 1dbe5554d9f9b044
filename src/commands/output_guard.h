#pragma once

#include <string>
#include <utility>
#include <vector>

namespace opcompat {

enum class OutputKind {
  // Findings, in any format.
  kReport,
  // A changelog, an op's timeline or a case file.
  kText,
  kOpList,
  // A file, or the folder of a SavedModel.
  kModel,
};

// The one place that decides whether a command may write an output. None may replace a file that
// the command reads, a history, or the user's code.
class OutputGuard {
 public:
  // `histories` are those that a flag or the config names. Empty ones are ignored.
  explicit OutputGuard(std::vector<std::string> histories) : histories_(std::move(histories)) {}

  // Throws if `path` may not be written. "" and "-" stand for standard output.
  void Check(const std::string& path, OutputKind kind) const;

  // Checks `path` now, so that a wrong path is refused before a long run, and again in each
  // CheckAll.
  void Add(const std::string& path, OutputKind kind);

  // Call this just before writing anything, since only then are all the inputs known.
  void CheckAll() const;

 private:
  bool IsHistory(const std::string& path) const;

  std::vector<std::string> histories_;
  std::vector<std::pair<std::string, OutputKind>> outputs_;
};

// Whether a file lists some op more than once, which only a history does.
bool HasRepeatedOps(const std::string& path);

}  // namespace opcompat
