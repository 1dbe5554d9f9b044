#pragma once

#include <nlohmann/json_fwd.hpp>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/subprocess.h"
#include "base/temp_folder.h"

namespace opcompat {

// Runs the built program in `folder`.
ProcessResult RunOpcompat(std::vector<std::string> arguments, const std::string& folder = {},
                          std::string_view input = {});

// Runs it with `--format json` and parses the report. The test fails on exit code 2.
nlohmann::json RunForJson(std::vector<std::string> arguments, const std::string& folder = {});

// "<severity> <rule> <op> <subject>" for each finding of a JSON report, without trailing blanks.
std::set<std::string> FindingKeys(const nlohmann::json& report);

// Runs git in `folder`, whatever the user's own settings, and gives its output. It must succeed.
std::string RunGit(std::vector<std::string> arguments, const std::string& folder);

// Runs a bash script in `folder`, with the built program first on the PATH and a git that ignores
// the user's own settings. It stops at the first command that fails. Standard error goes to the
// result's `output` too.
ProcessResult RunShell(const std::string& script, const std::string& folder);

// A git repository in a temporary folder, on the branch `main`.
class TestRepository : public TempFolder {
 public:
  TestRepository();

  std::string Git(std::vector<std::string> arguments) const;
  void CommitAll(const std::string& message) const;
  // RunShell, for a script that must succeed. Gives its output.
  std::string Shell(const std::string& script) const;
  // Runs a script that must end with `status`, and gives its output.
  std::string Expect(int status, const std::string& script) const;
};

// A bare clone of TensorFlow's commits in ../shared/history, made once in a process.
const std::string& TensorFlowCommits();
inline constexpr char kTensorFlowOps[] = "tensorflow/core/ops/ops.pbtxt";
inline constexpr char kTensorFlowHistory[] = "tensorflow/core/ops/compat/ops_history.v1.pbtxt";

}  // namespace opcompat
