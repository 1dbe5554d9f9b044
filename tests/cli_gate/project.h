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

// The C++ that registers the op that SampleOp gives.
inline std::string SampleCpp(const std::string& name, const std::string& dtypes = "half, float") {
  return "REGISTER_OP(\"" + name + "\").Input(\"x: T\").Attr(\"T: {" + dtypes + "}\");\n";
}

// Stages all that has changed since HEAD, and checks it against the base, as the index and as a
// patch. Each way must exit with `status` and say `words`.
inline void CheckEveryWay(const TestRepository& project, int status, const std::string& words,
                          const std::string& flags = "") {
  project.Shell("git add --all");
  for (const std::string way : {"opcompat check --base HEAD ", "opcompat check --staged ",
                                "git diff HEAD | opcompat check --patch - ",
                                "git diff --no-renames HEAD | opcompat check --patch - "}) {
    INFO(way);
    CHECK_CONTAINS(project.Expect(status, way + flags), words);
  }
}

// FindingKeys for the findings that are not pre-existing.
inline Names NewFindings(nlohmann::json report) {
  std::erase_if(report["findings"].get_ref<nlohmann::json::array_t&>(),
                [](const nlohmann::json& finding) { return finding["preexisting"] == true; });
  return FindingKeys(report);
}

}  // namespace opcompat
