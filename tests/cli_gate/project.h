#pragma once

#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/program.h"
#include "support/sample_ops.h"
#include "support/tensorflow_changes.h"

namespace opcompat {

inline constexpr char kOps[] = "ops.pbtxt";
inline constexpr char kHistory[] = "ops_history.v1.pbtxt";

// A repository whose first commit has these files, where they are not empty.
class Project : public TestRepository {
 public:
  Project(const std::string& ops, const std::string& history) {
    if (!ops.empty()) Write(kOps, ops);
    if (!history.empty()) Write(kHistory, history);
    CommitAll("base");
  }

  ProcessResult Check(std::vector<std::string> flags, std::string_view input = {}) const {
    flags.insert(flags.begin(), "check");
    return RunOpcompat(std::move(flags), path(), input);
  }

  nlohmann::json SinceHead() const { return RunForJson({"check", "--base", "HEAD"}, path()); }
};

// FindingKeys for the findings that are not pre-existing.
inline Names NewFindings(nlohmann::json report) {
  std::erase_if(report["findings"].get_ref<nlohmann::json::array_t&>(),
                [](const nlohmann::json& finding) { return finding["preexisting"] == true; });
  return FindingKeys(report);
}

}  // namespace opcompat
