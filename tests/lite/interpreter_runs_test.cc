#include <map>

#include "base/file.h"
#include "lite/lite_judge.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

// Judges the rows of a table whose paths are below `folder`.
template <typename Check>
void JudgeLiteRows(const std::string& folder, const std::string& table, const Check& check) {
  Sources sources;
  Targets targets(sources);
  std::map<std::string, std::vector<TsvRow>> rows;
  for (TsvRow& row : ReadTsv(fmt::format("{}/{}", folder, table)))
    rows[row.at("model")].push_back(std::move(row));
  REQUIRE(!rows.empty());
  for (const auto& entry : rows) {
    const std::string bytes = ReadFile(fmt::format("{}/{}", folder, entry.first));
    const LiteModel model = ReadLiteModel(bytes, entry.first);
    LiteJudge judge(model, {}, targets);
    for (const TsvRow& row : entry.second) {
      INFO(entry.first << " on " << row.at("release"));
      check(row, judge.Against(targets.Load("tf:" + row.at("release"))));
    }
  }
}

}  // namespace

TEST_CASE("a file loads exactly where five releases' interpreters opened it") {
  SKIP_WITHOUT_SHARED();
  JudgeLiteRows(SharedPath("models"), "lite.tsv",
                [](const TsvRow& row, const ModelVerdict& verdict) {
                  CHECK(verdict.loads == (row.at("result") == "opens"));
                });
}

TEST_CASE("verdicts agree with the recorded runs of real interpreters") {
  const TempFolder folder;
  REQUIRE(RunProcess(
              {{"tar", "-C", folder.path(), "-xf", SourcePath("tests/lite/fixtures/runs.tar.xz")}})
              .status == 0);
  JudgeLiteRows(folder.path(), "runs.tsv", [](const TsvRow& row, const ModelVerdict& verdict) {
    const std::string& outcome = row.at("outcome");
    if (outcome == "refused" || outcome == "fails") CHECK(verdict.loads == (outcome == "fails"));
    if (row.at("disagreement") == "-") CHECK(verdict.usable() == (outcome == "runs"));
  });
}

}  // namespace opcompat
