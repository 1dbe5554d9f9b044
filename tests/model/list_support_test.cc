#include <nlohmann/json.hpp>

#include "models.h"
#include "support/catch.h"
#include "support/files.h"
#include "support/program.h"

namespace opcompat {
namespace {

using ListKeys = std::set<std::string>;

nlohmann::json AgainstList(const std::string& list, const std::string& model) {
  const TempFolder folder;
  folder.Write("list.txt", list);
  folder.Write("g.pbtxt", model);
  return RunForJson({"coverage", "--list", "list.txt", "--model", "g.pbtxt"}, folder.path());
}

// A variable v, with what initializes, saves and restores it.
std::string VariableWithSaver() {
  return Named("v", "VarHandleOp", "") + Named("random", "TruncatedNormal", "") +
         Named("init", "AssignVariableOp", "input: ['v', 'random']") +
         Named("all", "NoOp", "input: '^init'") + Named("read", "ReadVariableOp", "input: 'v'") +
         Named("path", "PlaceholderWithDefault", "") +
         Named("shard", "ShardedFilename", "input: 'path'") +
         Named("save", "SaveV2", "input: ['shard', 'read']") +
         Named("saved", "Identity", "input: ['path', '^save']") +
         Named("restore", "RestoreV2", "input: 'path'") +
         Named("assign", "AssignVariableOp", "input: ['v', 'restore']");
}

}  // namespace

TEST_CASE("coverage names the ops of a model that a list lacks") {
  CHECK(FindingKeys(AgainstList("Abs\n", Called(NodeFields("Neg", 1, TypeAttr())) +
                                             Named("y", "Abs", "input: 'x' " + TypeAttr()))) ==
        ListKeys{"error list-lacks-op Neg", "info list-lacks-op Placeholder"});
}

TEST_CASE("a converter sees what the signature reaches, after freezing") {
  const std::string graph =
      Fed("x") + VariableWithSaver() + Named("y", "ResourceGather", "input: ['v', 'x']");
  const std::string unreached = Named("other", "Erf", "input: 'x'");
  CHECK(FindingKeys(AgainstList("GatherV2\n", Serving(graph + unreached))).empty());
  CHECK(FindingKeys(AgainstList("Placeholder\n", Serving(graph + unreached))) ==
        ListKeys{"error list-lacks-op GatherV2"});
  CHECK(FindingKeys(AgainstList("GatherV2\nPlaceholder\n", graph + unreached)) ==
        ListKeys{"error list-lacks-op Erf"});
}

TEST_CASE("freezing inlines a call unless it is compiled") {
  const auto calling = [](const std::string& attrs) {
    return Fed("x") + Function("F", NodeFields("Neg", 0, "")) +
           Named("y", "PartitionedCall", FuncAttr("f", "F") + attrs);
  };
  CHECK(FindingKeys(AgainstList("Neg\nPlaceholder\n", calling(""))).empty());
  CHECK(
      FindingKeys(AgainstList("Neg\nPlaceholder\n", calling(Attr("_XlaMustCompile", "b: true")))) ==
      ListKeys{"error list-lacks-op PartitionedCall"});
}

TEST_CASE("an op that feeds an assignment is part of a model without signatures") {
  CHECK(FindingKeys(AgainstList("Placeholder\n",
                                Fed("x") + VariableWithSaver() + Named("y", "Erf", "input: 'x'") +
                                    Named("keep", "AssignVariableOp", "input: ['v', 'y']"))) ==
        ListKeys{"error list-lacks-op Erf", "warning list-lacks-op AssignVariableOp"});
}

TEST_CASE("the faults of a list are one note when the question is about a model") {
  const nlohmann::json report =
      AgainstList("Neg\nSofmax\nNeg\nAbs\nPlaceholder\n", Fed("x") + Negating("x"));
  CHECK(FindingKeys(report).empty());
  CHECK_CONTAINS(report["notes"].dump(), "The list itself has 3 faults");
}

TEST_CASE("a real CNN needs only the ops of its frozen form") {
  SKIP_WITHOUT_SHARED();
  const TempFolder folder;
  const std::string list = folder.Write("list.txt", "Const\nIdentity\nNoOp\nPlaceholder\n");
  ListKeys ops;
  const nlohmann::json report =
      RunForJson({"coverage", "--list", list, "--model", SharedPath("models/runnable/cnn")});
  for (const nlohmann::json& finding : report["findings"])
    ops.insert(finding["op"].get<std::string>());
  CHECK(ops == ListKeys{"AddV2", "BiasAdd", "Conv2D", "DepthwiseConv2dNative", "MatMul", "MaxPool",
                        "Mean", "Mul", "Relu", "Reshape", "Rsqrt", "Softmax", "Squeeze", "Sub"});
}

TEST_CASE(
    "an assertion that the list lacks is a warning, and the columns that were read are named") {
  const nlohmann::json report =
      AgainstList("Op,Supported\nPlaceholder,yes\n", Fed("x") + Named("a", "Assert", "input: 'x'"));
  CHECK(FindingKeys(report) == ListKeys{"warning list-lacks-op Assert"});
  CHECK_CONTAINS(report["notes"].dump(), "Support was read from the column 'Supported'.");
}

}  // namespace opcompat
