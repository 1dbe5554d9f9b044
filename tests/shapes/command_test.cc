// What `model` says about shapes.

#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/text.h"
#include "shapes/test_graph.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

nlohmann::json ReportOn(const TestGraph& graph, std::vector<std::string> flags) {
  const TempFolder folder;
  folder.Write("graph.pb", graph.def().SerializeAsString());
  flags.insert(flags.begin(), {"model", "graph.pb"});
  return RunForJson(flags, folder.path());
}

std::string OutcomeOf(const TestGraph& graph, const std::string& release,
                      const std::string& loader = "session") {
  const nlohmann::json report = ReportOn(graph, {"--against", release, "--loader", loader});
  const nlohmann::json& verdict = report["verdicts"][0];
  return !verdict["loads"] ? "does not load" : !verdict["usable"] ? "unusable" : "usable";
}

// Multiplies a placeholder of shape [?,4] by a matrix, `count` times.
TestGraph Products(const Shape& weights, int count = 1) {
  TestGraph graph;
  const std::string x = graph.Placeholder(pb::DT_FLOAT, Shape{-1, 4});
  const std::string w = graph.Constant(Tensor::Zeros(pb::DT_FLOAT, weights));
  for (int i = 0; i < count; ++i) graph.Add("MatMul", {x, w}, {{"T", TypeAttr(pb::DT_FLOAT)}});
  return graph;
}

}  // namespace

TEST_CASE("a mismatch stops the loaders that infer shapes, and the others fail in the run") {
  CHECK(OutcomeOf(Products({4, 3}), "tf:2.19") == "usable");
  CHECK(OutcomeOf(Products({8, 3}), "tf:2.19") == "does not load");
  CHECK(OutcomeOf(Products({8, 3}), "tf:2.19", "python") == "does not load");
  CHECK(OutcomeOf(Products({8, 3}), "tf:2.19", "serving") == "unusable");
}

TEST_CASE("a mismatch is one finding, with the shapes and the number of nodes") {
  const nlohmann::json report = ReportOn(Products({8, 3}, 2), {"--against", "tf:2.19"});
  REQUIRE(FindingKeys(report) == std::set<std::string>{"error shape-mismatch MatMul"});
  CHECK_CONTAINS(report["findings"][0]["message"].get<std::string>(),
                 "given shapes [?,4] and [8,3]");
  CHECK(report["blockers"][0]["nodes"] == 2);
}

TEST_CASE("very many different mismatches of one op are not all spelled out") {
  TestGraph graph;
  const std::string x = graph.Placeholder(pb::DT_FLOAT, Shape{2});
  for (int size = 3; size < 53; ++size) {
    graph.Add("Add", {x, graph.Placeholder(pb::DT_FLOAT, Shape{size})},
              {{"T", TypeAttr(pb::DT_FLOAT)}});
  }
  const nlohmann::json blockers = ReportOn(graph, {"--against", "tf:2.19"})["blockers"];
  int nodes = 0;
  for (const nlohmann::json& blocker : blockers) nodes += blocker["nodes"].get<int>();
  CHECK(blockers.size() == 21);
  CHECK(nodes == 50);
}

TEST_CASE("a check that an old import lacks does not stop the load there") {
  TestGraph graph;
  graph.Add("UniqueV2", {graph.Placeholder(pb::DT_FLOAT, Shape{2, 2}), graph.Ints({1}, {2})},
            {{"T", TypeAttr(pb::DT_FLOAT)}, {"Taxis", TypeAttr(pb::DT_INT32)}});
  CHECK(OutcomeOf(graph, "tf:2.9") == "does not load");
  CHECK(OutcomeOf(graph, "tf:2.4") == "unusable");
}

TEST_CASE("no release can use a model with a mismatch") {
  const nlohmann::json report = ReportOn(Products({8, 3}), {});
  REQUIRE(report["verdicts"].size() > 20);
  for (const nlohmann::json& verdict : report["verdicts"]) CHECK(verdict["usable"] == false);
}

TEST_CASE("a model that only a kernel refuses loads, but is unusable") {
  TestGraph graph;
  graph.Add("Slice",
            {graph.Placeholder(pb::DT_FLOAT, Shape{4}), graph.Ints({1}, {2}), graph.Ints({1}, {3})},
            {{"T", TypeAttr(pb::DT_FLOAT)}, {"Index", TypeAttr(pb::DT_INT32)}});
  CHECK(OutcomeOf(graph, "tf:2.19") == "unusable");
}

TEST_CASE("the edited real graphs load exactly if the real import accepts them") {
  SKIP_WITHOUT_SHARED();
  const TempFolder folder;
  REQUIRE(RunShell("tar xf '" + SharedPath("models/shapes.tar.xz") + "'", folder.path()).status ==
          0);
  const std::string verdicts = ReadFile(folder.path() + "/shapes/verdicts.tsv");
  int count = 0;
  for (const std::string_view line : Split(verdicts, '\n')) {
    const std::vector<std::string_view> cells = Split(line, '\t');
    if (cells.empty() || !cells[0].ends_with(".pb")) continue;
    const nlohmann::json report = RunForJson(
        {"model", "shapes/" + std::string(cells[0]), "--against", "tf:2.19"}, folder.path());
    INFO(line);
    CHECK(report["verdicts"][0]["loads"] == (cells[1] == "loads"));
    ++count;
  }
  CHECK(count == 285);
}

}  // namespace opcompat
