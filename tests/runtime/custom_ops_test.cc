#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/installation.h"
#include "cli_verify/reports.h"
#include "support/program.h"
#include "support/real_runtime.h"

namespace opcompat {
namespace {

std::vector<std::string> VerifyCustomOps(const std::string& pattern) {
  return {"verify",
          "--runtime",
          std::filesystem::absolute(RealRuntime()),
          "--load",
          SiblingProgram("custom_ops.so"),
          "--op",
          pattern};
}

// Each op declares half, and has no kernel for it.
std::vector<std::string> FaultsIn(const nlohmann::json& report) {
  std::vector<std::string> faults;
  for (const nlohmann::json& finding : report["findings"]) {
    if (finding["rule"] == "kernel-missing") continue;
    const std::string message = finding["message"];
    faults.push_back(fmt::format("{} {}: {}", finding["severity"].get<std::string>(),
                                 finding["op"].get<std::string>(),
                                 message.substr(0, message.find(':'))));
  }
  return faults;
}

std::vector<std::string> With(std::vector<std::string> arguments,
                              const std::vector<std::string>& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
  return arguments;
}

std::string TextCase(std::string_view input, std::string_view output) {
  const auto tensor = [](std::string_view text) {
    return fmt::format(R"([{{"dtype":"DT_STRING","shape":[],"strings":["{}"]}}])", text);
  };
  return fmt::format(R"({{"op":"DemoUppercase","attrs":{{}},"inputs":{},"outputs":{}}})",
                     tensor(input), tensor(output)) +
         "\n";
}

TEST_CASE("the planted faults of custom ops are caught, and placed at their library") {
  SKIP_WITHOUT_RUNTIME();
  const TempFolder folder;
  const nlohmann::json report = RunForJson(VerifyCustomOps("Demo*"), folder.path());
  CHECK(FaultsIn(report) ==
        std::vector<std::string>{
            "error DemoCube: wrong in bfloat16", "error DemoTwice: wrong in int64",
            "error DemoTwoDtypes: results disagree between float and double",
            "error DemoWrongOnUnknownRank: the shape function gives a wrong shape for 'y'",
            "error DemoWrongShape: the shape function gives a wrong shape for 'y'",
            "warning DemoAborts: aborts on a guessed input in bfloat16"});
  CHECK(FindingKeys(report).contains("warning kernel-missing DemoGoodCube T"));
  CHECK(FindingKeys(report).contains("error shape-function-wrong DemoWrongShape"));
  for (const nlohmann::json& finding : report["findings"])
    CHECK(finding["location"]["path"] == SiblingProgram("custom_ops.so"));
  CHECK(StatusesOf(report).at("DemoOneDtype T DT_INT64") == "untested");
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("a pass that rests only on other dtypes has its own mark") {
  SKIP_WITHOUT_RUNTIME();
  const std::string output = RunOpcompat(VerifyCustomOps("DemoGoodCube")).output;
  CHECK_CONTAINS(output, "~ ");
  CHECK(output.find("+ pass") == std::string::npos);
}

TEST_CASE("a stateful op runs only with --allow-op, and a run of nothing is no pass") {
  SKIP_WITHOUT_RUNTIME();
  const ProcessResult refused = RunOpcompat(VerifyCustomOps("DemoStateful"));
  CHECK(refused.status == 2);
  CHECK_CONTAINS(refused.output, "it is stateful, so it needs --allow-op");
  const nlohmann::json report =
      RunForJson(With(VerifyCustomOps("DemoStateful"), {"--allow-op", "DemoS*"}));
  CHECK(FaultsIn(report) == std::vector<std::string>{"error DemoStateful: wrong in bfloat16"});
  CHECK_CONTAINS(report["findings"][0].dump(), "--allow-op 'DemoS*'");
}

TEST_CASE("an allowed op runs on strings, and its shape function is checked") {
  SKIP_WITHOUT_RUNTIME();
  const nlohmann::json report =
      RunForJson(With(VerifyCustomOps("DemoUppercase"), {"--allow-op", "Demo*"}));
  CHECK(report["shape_functions"] == 1);
  CHECK(StatusesOf(report).at("DemoUppercase T DT_STRING") == "untested");
}

TEST_CASE("a kernel that a new op lacks is not pre-existing") {
  SKIP_WITHOUT_RUNTIME();
  const nlohmann::json report =
      RunForJson(With(VerifyCustomOps("DemoGoodCube"), {"--baseline", RealRuntime()}));
  CHECK(report["findings"].at(0)["preexisting"] == false);
}

TEST_CASE("a case file runs a custom op on strings, and tells a wrong result from a refusal") {
  SKIP_WITHOUT_RUNTIME();
  const TempFolder folder;
  const auto keys_for = [&](const std::string& cases) {
    folder.Write("cases.jsonl", TextCase("abc", "ABC") + cases);
    return FindingKeys(
        RunForJson(With(VerifyCustomOps("Demo*"), {"--cases", "cases.jsonl"}), folder.path()));
  };
  CHECK(keys_for("").empty());
  CHECK(keys_for(TextCase("xyz", "XYZ")) ==
        std::set<std::string>{"error kernel-wrong DemoUppercase"});
  CHECK(keys_for(TextCase("", "")) == std::set<std::string>{"error kernel-refuses DemoUppercase"});
}

TEST_CASE("the config can state inputs that no guess finds") {
  SKIP_WITHOUT_RUNTIME();
  const TempFolder folder;
  const ProcessResult guessed = RunOpcompat(VerifyCustomOps("DemoPoints"), folder.path());
  CHECK(guessed.status == 2);
  CHECK_CONTAINS(guessed.output, "the config can state them");

  folder.Write("opcompat.toml",
               "[inputs.DemoPoints]\nshapes.x = ['b', 'n', 13]\nranges.x = [100, 200]\n");
  CHECK(FaultsIn(RunForJson(VerifyCustomOps("DemoPoints"), folder.path())) ==
        std::vector<std::string>{"error DemoPoints: wrong in bfloat16"});

  folder.Write("opcompat.toml", "\n[inputs.DemoPoints]\nshapes.xyz = [3]\n");
  CHECK_CONTAINS(RunOpcompat(VerifyCustomOps("DemoPoints"), folder.path()).errors,
                 "opcompat.toml:2: DemoPoints has no input 'xyz'; it has x");
}

TEST_CASE("the config can hold a custom op to a reference") {
  SKIP_WITHOUT_RUNTIME();
  const TempFolder folder;
  folder.Write("opcompat.toml", "[behaves_as]\nDemoSquare = 'Square'\n");
  CHECK(FaultsIn(RunForJson(VerifyCustomOps("DemoSquare"), folder.path())) ==
        std::vector<std::string>{"error DemoSquare: wrong in float, bfloat16 and double"});
  folder.Write("opcompat.toml", "[behaves_as]\nDemoSquare = 'Sqare'\n");
  CHECK_CONTAINS(RunOpcompat(VerifyCustomOps("DemoSquare"), folder.path()).errors,
                 "there is no reference kernel for 'Sqare'; did you mean 'Square'?");
}

TEST_CASE("neither the config nor a case file can make an op write a file") {
  SKIP_WITHOUT_RUNTIME();
  const TempFolder folder;
  const std::string text = R"({"dtype":"DT_STRING","shape":[],"strings":["written"]})";
  folder.Write("cases.jsonl", R"({"op":"WriteFile","attrs":{},"inputs":[)" + text + "," + text +
                                  R"(],"outputs":[]})");
  std::vector<std::string> arguments = VerifyCustomOps("WriteFile");
  arguments.insert(arguments.end(), {"--cases", "cases.jsonl"});
  const ProcessResult refused = RunOpcompat(arguments, folder.path());
  CHECK(refused.status == 2);
  CHECK_CONTAINS(refused.output, "the op is not run");
  CHECK_FALSE(std::filesystem::exists(folder.path() + "/written"));

  folder.Write("opcompat.toml", "[behaves_as]\nWriteFile = 'Add'\n");
  CHECK_CONTAINS(RunOpcompat(VerifyCustomOps("WriteFile"), folder.path()).errors,
                 "but it is not run");

  folder.Write("opcompat.toml", "");
  CHECK(RunOpcompat(With(arguments, {"--allow-op", "WriteFile"}), folder.path()).status == 0);
  CHECK(std::filesystem::exists(folder.path() + "/written"));
}

TEST_CASE(
    "the cross-dtype check accuses none of TensorFlow's ops that have several right results") {
  SKIP_WITHOUT_RUNTIME();
  std::vector<std::string> arguments = VerifyCustomOps("CTC*");
  for (const char* op : {"Switch", "Merge", "Fractional*", "StatelessRandom*"}) {
    arguments.insert(arguments.end(), {"--op", op});
  }
  const nlohmann::json report = RunForJson(arguments);
  CHECK(FaultsIn(report).empty());
  CHECK(std::ranges::count_if(report["cells"],
                              [](const auto& cell) { return cell["status"] == "pass"; }) > 0);
}

}  // namespace
}  // namespace opcompat
