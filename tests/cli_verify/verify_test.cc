#include <set>

#include "base/file.h"
#include "base/text.h"
#include "cli_verify/reports.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

using nlohmann::json;
using Keys = std::set<std::string>;

std::string UnaryOp(std::string_view name, std::string_view dtypes, std::string_view more = "") {
  return fmt::format(R"(op {{
  name: "{}"
  input_arg {{ name: "x" type_attr: "T" }}
  output_arg {{ name: "y" type_attr: "T" }}
  attr {{ name: "T" type: "type" allowed_values {{ list {{ type: [{}] }} }} }}
  {}
}}
)",
                     name, dtypes, more);
}

std::string LeakyReluWith(std::string_view alpha) {
  return UnaryOp(
      "LeakyRelu", "DT_FLOAT",
      fmt::format(R"(attr {{ name: "alpha" type: "float" default_value {{ f: {} }} }})", alpha));
}

// -(1) in float, said to be the float whose bytes are `hex`.
std::string NegCase(std::string_view op, std::string_view hex) {
  return fmt::format(
      R"({{"op":"{}","attrs":{{"T":"DT_FLOAT"}},"inputs":[{{"dtype":"DT_FLOAT","shape":[],)"
      R"("hex":"0000803f"}}],"outputs":[{{"dtype":"DT_FLOAT","shape":[],"hex":"{}"}}]}})"
      "\n",
      op, hex);
}

json CheckTensorFlowCommit(const std::string& tag) {
  const TempFolder clone;
  RunGit({"clone", "-q", "--branch", tag, TensorFlowCommits(), "."}, clone.path());
  return RunForJson({"check", "--base", "HEAD^", "--verify"}, clone.path());
}

TEST_CASE("every meaningful dtype of the bundled ops passes") {
  const json report = RunForJson({"verify", "--ops", SourcePath("data/ops.pbtxt")});
  CHECK(FindingKeys(report).contains("warning dtype-undefined FloorDiv T"));
  for (const std::string& key : FindingKeys(report))
    CHECK_CONTAINS(key, "warning dtype-undefined ");
  Keys passing;
  for (const json& cell : report.at("cells")) {
    if (cell.at("status") == "pass") {
      passing.insert(cell.at("op").get<std::string>());
    } else if (cell.at("status") != "untested" || cell.at("reason").get<std::string>().empty()) {
      FAIL_CHECK(cell.dump());
    }
  }
  CHECK(passing.contains("MatMul"));
}

TEST_CASE("every dtype that TensorFlow runs passes with the reference kernels") {
  SKIP_WITHOUT_SHARED();
  const auto statuses = StatusesOf(RunForJson({"verify", "--ops", SourcePath("data/ops.pbtxt")}));
  for (const TsvRow& row : ReadTsv(SharedPath("kernels/dtype-support.tsv"))) {
    if (row.at("declared") != "yes" || row.at("runs") != "yes") continue;
    const std::string key = Join({row.at("op"), row.at("attr"), row.at("dtype")}, " ");
    if (statuses.at(key) != "pass") FAIL_CHECK(key);
  }
}

TEST_CASE("the reference kernels pass every case recorded from TensorFlow") {
  SKIP_WITHOUT_SHARED();
  CHECK(RunForJson(VerifyRecordedVectors()).at("cases") ==
        json{{"passed", 3358}, {"failed", 0}, {"untested", 0}});
}

TEST_CASE("a recorded case passes, fails at its line, or is untested") {
  const TempFolder folder;
  folder.Write("cases.jsonl", NegCase("Neg", "000080bf") + NegCase("Neg", "0000803f") +
                                  NegCase("StatelessShuffle", "0000003f") +
                                  NegCase("Nothing", "0000003f"));
  const json report = RunForJson({"verify", "--cases", "cases.jsonl"}, folder.path());
  CHECK(report.at("cases") == json{{"passed", 1}, {"failed", 1}, {"untested", 2}});
  REQUIRE(FindingKeys(report) == Keys{"error kernel-wrong Neg"});
  CHECK(report.at("findings")[0].at("location").at("line") == 2);
}

TEST_CASE("a recorded result that is wrong in its small element fails") {
  const TempFolder folder;
  // Relu([1e8, 5]), recorded as [1e8, -7].
  folder.Write("wrong.jsonl",
               R"({"op":"Relu","attrs":{"T":"DT_FLOAT"},)"
               R"("inputs":[{"dtype":"DT_FLOAT","shape":[2],"hex":"20bcbe4c0000a040"}],)"
               R"("outputs":[{"dtype":"DT_FLOAT","shape":[2],"hex":"20bcbe4c0000e0c0"}]})");
  const ProcessResult result = RunOpcompat({"verify", "--cases", "wrong.jsonl"}, folder.path());
  CHECK(result.status == 1);
  CHECK_CONTAINS(result.output, "5 at [1]");
}

TEST_CASE("the cases that we write are read back, and pass") {
  const TempFolder folder;
  const ProcessResult written = RunOpcompat({"verify", "--emit-cases", "c.jsonl"}, folder.path());
  REQUIRE(written.status == 0);
  const std::string text = ReadFile(folder.path() + "/c.jsonl");
  CHECK(text.find("\"error\":") != std::string::npos);
  const std::size_t count = Split(text, '\n').size();
  CHECK(count > 500);
  CHECK(RunForJson({"verify", "--cases", "c.jsonl"}, folder.path()).at("cases") ==
        json{{"passed", count}, {"failed", 0}, {"untested", 0}});
}

TEST_CASE("verify gives one output on any number of threads, and another for another seed") {
  const auto output = [](const char* threads, const char* seed) {
    return RunOpcompat({"verify", "--op", "*MatMul", "--format", "json", "--threads", threads,
                        "--seed", seed})
        .output;
  };
  const std::string alone = output("1", "0");
  CHECK(output("3", "0") == alone);
  CHECK(output("3", "1") != alone);
}

TEST_CASE("a finding's replay command shows it again") {
  const TempFolder folder;
  folder.Write("my ops.pbtxt", UnaryOp("Cos", "DT_FLOAT") + LeakyReluWith("0.3"));
  folder.Write("old.pbtxt", LeakyReluWith("0.2"));
  const json report =
      RunForJson({"verify", "--ops", "my ops.pbtxt", "--history", "old.pbtxt"}, folder.path());
  REQUIRE(FindingKeys(report) == Keys{"error old-graph-differs LeakyRelu alpha"});
  CHECK_CONTAINS(
      report.at("findings")[0].at("details").dump(),
      "opcompat verify --op LeakyRelu --dtype float --ops 'my ops.pbtxt' --history old.pbtxt");
  CHECK(RunForJson({"verify", "--op", "LeakyRelu", "--dtype", "float", "--ops", "my ops.pbtxt",
                    "--history", "old.pbtxt"},
                   folder.path())
            .at("findings") == report.at("findings"));
}

TEST_CASE("the heat map keeps an op's name as text") {
  const TempFolder folder;
  folder.Write("ops.pbtxt", UnaryOp("Cos", "DT_FLOAT, DT_POSIT") + UnaryOp("<script>", "DT_FLOAT"));
  const ProcessResult page = RunOpcompat({"verify", "--format", "html"}, folder.path());
  CHECK_CONTAINS(page.output, "data-row=\"Cos\"");
  CHECK_CONTAINS(page.output, "posit");
  CHECK_CONTAINS(page.output, "&lt;script&gt;");
}

TEST_CASE("verify refuses arguments with which it could check nothing") {
  const auto complaint = [](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "verify");
    const ProcessResult result = RunOpcompat(arguments);
    CHECK(result.status == 2);
    return result.errors;
  };
  CHECK_CONTAINS(complaint({"--op", "Sqrtt"}), "did you mean 'Sqrt'");
  CHECK_CONTAINS(complaint({"--op", "Sqrt", "--dtype", "int8"}),
                 "none of these ops allows such a dtype");
  CHECK_CONTAINS(complaint({"--op", "Sqrt", "--dtype", "float", "--dtype", "flaot"}),
                 "did you mean 'float'");
  CHECK_CONTAINS(complaint({"--baseline", "old.so"}), "needs --runtime");
  CHECK_CONTAINS(complaint({"--cases", "/dev/null"}), "no case");
  CHECK_CONTAINS(complaint({"--runtime", SourcePath("data/ops.pbtxt")}), "ops.pbtxt");
}

TEST_CASE("check --verify runs only what changed, and fails a meaningless dtype") {
  const TempFolder folder;
  folder.Write("ops_history.v1.pbtxt", UnaryOp("Cos", "DT_FLOAT") + UnaryOp("Sqrt", "DT_FLOAT"));
  folder.Write("ops.pbtxt",
               UnaryOp("Cos", "DT_FLOAT") + UnaryOp("Sqrt", "DT_FLOAT, DT_DOUBLE, DT_STRING"));
  CHECK(RunOpcompat({"check"}, folder.path()).status == 0);
  CHECK(RunOpcompat({"check", "--verify"}, folder.path()).status == 1);
  const json report = RunForJson({"check", "--verify"}, folder.path());
  CHECK(FindingKeys(report).contains("error dtype-undefined Sqrt T"));
  CHECK(StatusesOf(report) == std::map<std::string, std::string>{{"Sqrt T DT_DOUBLE", "pass"},
                                                                 {"Sqrt T DT_STRING", "untested"}});
}

TEST_CASE("check --verify runs the new dtypes and ops of a TensorFlow commit") {
  SKIP_WITHOUT_SHARED();
  Keys expected, passing;
  for (const TsvRow& row : ReadTsv(SharedPath("samples/half-and-bfloat16.expected.tsv"))) {
    if (row.at("rule") == "dtype-added" || row.at("rule") == "op-added")
      expected.insert(row.at("op"));
  }
  const json report = CheckTensorFlowCommit("c-a1e0ac4b62");
  for (const json& cell : report.at("cells")) {
    if (cell.at("status") == "pass") passing.insert(cell.at("op").get<std::string>());
  }
  CHECK(expected.size() == 16);
  CHECK(passing == expected);
  CHECK(StatusesOf(report).at("Atan2 T DT_HALF") == "pass");
  CHECK_FALSE(StatusesOf(report).contains("Atan2 T DT_FLOAT"));
  CHECK(report.at("summary").at("errors") == 0);
}

TEST_CASE("check --verify leaves the stateful ops of a TensorFlow commit untested") {
  SKIP_WITHOUT_SHARED();
  const json report = CheckTensorFlowCommit("c-fc0150a773");
  Keys ops;
  for (const json& cell : report.at("cells")) {
    ops.insert(cell.at("op").get<std::string>());
    CHECK(cell.at("status") == "untested");
    CHECK_CONTAINS(cell.at("reason").get<std::string>(), "stateful");
  }
  CHECK(ops.size() == 5);
}

}  // namespace
TEST_CASE("check --verify does not pass a newly allowed string that it never ran") {
  const auto negation = [](std::string_view modes) {
    return UnaryOp("Neg", "DT_FLOAT",
                   fmt::format("attr {{ name: 'mode' type: 'string' default_value {{ s: 'A' }} "
                               "allowed_values {{ list {{ s: [{}] }} }} }}",
                               modes));
  };
  const TempFolder folder;
  folder.Write("ops_history.v1.pbtxt", negation("'A'"));
  folder.Write("ops.pbtxt", negation("'A', 'B'"));
  CHECK_CONTAINS(RunOpcompat({"check", "--verify"}, folder.path()).output,
                 "Untested in Neg: no case has the new mode = 'B'.");
}

}  // namespace opcompat
