#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/program.h"
#include "support/sample_ops.h"

namespace opcompat {
namespace {

// Ops A, B and C, with a history that has a file for each op.
class PerOpHistory : public TestRepository {
 public:
  PerOpHistory() {
    Write("ops.pbtxt", SampleOp("A") + SampleOp("B") + SampleOp("C"));
    for (const std::string op : {"A", "B", "C"})
      Write("ops_history_v2/" + op + ".pbtxt", SampleOp(op));
    CommitAll("Start");
  }

  // Returns the path of each `history-rewritten` finding.
  std::vector<std::string> RewrittenPaths(const std::vector<std::string>& arguments) const {
    const nlohmann::json report = RunForJson(arguments, path());
    std::vector<std::string> paths;
    for (const nlohmann::json& finding : report["findings"]) {
      if (finding["rule"] == "history-rewritten") paths.push_back(finding["location"]["path"]);
    }
    return paths;
  }
};

}  // namespace

TEST_CASE("a deleted history file is named itself, not by its neighbour") {
  const PerOpHistory project;
  const std::vector<std::string> file{GENERATE("ops_history_v2/A.pbtxt", "ops_history_v2/C.pbtxt")};
  project.Git({"rm", "--quiet", file[0]});
  CHECK(project.RewrittenPaths({"check", "--base", "HEAD"}) == file);
  const std::string patch = project.Write("change.patch", project.Git({"diff", "HEAD"}));
  CHECK(project.RewrittenPaths({"check", "--patch", patch}) == file);
  project.Git({"reset", "--quiet", "--hard"});
  CHECK(project.RewrittenPaths({"check", "--patch", patch}) == file);
}

TEST_CASE("a history file that was deleted while its folder moved is named in the new folder") {
  const PerOpHistory project;
  project.Git({"rm", "--quiet", "ops_history_v2/B.pbtxt"});
  project.Git({"mv", "ops_history_v2", "past"});
  CHECK(project.RewrittenPaths({"check", "--base", "HEAD", "--history", "past"}) ==
        std::vector<std::string>{"past/B.pbtxt"});
}

}  // namespace opcompat
