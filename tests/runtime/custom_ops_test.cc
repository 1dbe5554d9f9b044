#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/installation.h"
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

TEST_CASE("a custom op's wrong dtype is caught through --load, and the run survives a crash") {
  SKIP_WITHOUT_RUNTIME();
  const TempFolder folder;
  const nlohmann::json report = RunForJson(VerifyCustomOps("Demo*"), folder.path());
  CHECK(FaultsIn(report) == std::vector<std::string>{"error DemoAborts: crashes in bfloat16",
                                                     "error DemoCube: wrong in bfloat16"});
  CHECK(FindingKeys(report).contains("warning kernel-missing DemoGoodCube T"));
  CHECK(std::filesystem::is_empty(folder.path()));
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
  CHECK_CONTAINS(RunOpcompat(arguments, folder.path()).output, "the op is not run");
  CHECK_FALSE(std::filesystem::exists(folder.path() + "/written"));

  folder.Write("opcompat.toml", "[behaves_as]\nWriteFile = 'Add'\n");
  CHECK_CONTAINS(RunOpcompat(VerifyCustomOps("WriteFile"), folder.path()).errors,
                 "but it is not run");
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
