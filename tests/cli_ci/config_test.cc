#include <nlohmann/json.hpp>

#include "base/file.h"
#include "cli_ci/project.h"
#include "support/catch.h"

namespace opcompat {
namespace {

constexpr char kAxisWaiver[] = "[[waiver]]\nrule = 'attr-removed'\nop = 'F*'\nreason = 'unused'\n";

}  // namespace

TEST_CASE("the config is found in DIR, in the working folder, or by --config") {
  const BrokenProject project;
  const auto status = [&](std::vector<std::string> arguments) {
    return RunOpcompat(std::move(arguments), project.path()).status;
  };
  const std::vector<std::string> diff{"diff", "sub/ops_history.v1.pbtxt", "sub/ops.pbtxt"};
  CHECK(status({"check", "sub"}) == 1);
  project.Write("sub/opcompat.toml", kAxisWaiver);
  CHECK(status({"check", "sub"}) == 0);
  CHECK(status(diff) == 1);
  project.Write("opcompat.toml", kAxisWaiver);
  CHECK(status(diff) == 0);

  project.Write("ci/other.toml", "ops = '../sub/ops.pbtxt'");
  CHECK(status({"check", "--config", "ci/other.toml"}) == 1);
  CHECK(status({"check", "--config", "ci/other.toml", "--ops", "sub/ops_history.v1.pbtxt"}) == 0);
  CHECK(status({"check", "sub", "--config", "missing.toml"}) == 2);
}

TEST_CASE("an unused waiver concerns the change that adds it, and no later one") {
  const BrokenProject project;
  project.Write("sub/ops.pbtxt", kWithAxis);
  project.CommitAll("Start");
  project.Write("sub/opcompat.toml", kAxisWaiver);
  const std::vector<std::string> check{"check", "sub", "--base", "HEAD", "--fail-on", "warning"};
  CHECK(RunOpcompat(check, project.path()).status == 1);
  project.CommitAll("Waive");
  const ProcessResult later = RunOpcompat(check, project.path());
  CHECK(later.status == 0);
  CHECK_CONTAINS(later.output, "pre-existing: sub/opcompat.toml:1: the waiver for attr-removed");
  CHECK(FindingKeys(RunForJson({"check", "sub"}, project.path())) ==
        std::set<std::string>{"warning waiver-unused"});
  CHECK(
      RunForJson({"diff", "ops.pbtxt", "ops.pbtxt"}, project.path() + "/sub")["findings"].empty());
}

TEST_CASE("pointing the config at other files hides no break") {
  const TestRepository project;
  project.Write("opcompat.toml", "ops = 'a/list.pbtxt'\nhistory = 'a/past.pbtxt'");
  project.Write("a/list.pbtxt", kWithAxis);
  project.Write("a/past.pbtxt", kWithAxis);
  project.CommitAll("Start");
  project.Write("opcompat.toml", "ops = 'b/list.pbtxt'\nhistory = 'b/past.pbtxt'");
  project.Write("b/list.pbtxt", kWithoutAxis);
  project.Write("b/past.pbtxt", kWithoutAxis);
  CHECK(FindingKeys(RunForJson({"check", "--base", "HEAD"}, project.path()))
            .contains("error attr-removed Foo axis"));
  CHECK_CONTAINS(RunOpcompat({"check", "--base", "HEAD"}, project.path()).output,
                 "The ops have moved");
}

TEST_CASE("a config outside the repository works with a base") {
  const BrokenProject project;
  project.Write("sub/ops.pbtxt", kWithAxis);
  project.CommitAll("Start");
  const TempFolder elsewhere;
  const std::string config = elsewhere.Write("ci.toml", kAxisWaiver);
  CHECK(RunOpcompat({"check", "sub", "--base", "HEAD", "--config", config, "--fail-on", "warning"},
                    project.path())
            .status == 0);
}

TEST_CASE("a plain check does not call a waiver of a rewritten history unused") {
  const BrokenProject project;
  project.Write("sub/opcompat.toml", "[[waiver]]\nrule = 'history-rewritten'\nreason = 'meant'");
  CHECK_LACKS(RunOpcompat({"check", "sub"}, project.path()).output, "waiver-unused");
}

TEST_CASE("each command calls only its own rules' waivers unused") {
  const BrokenProject project;
  project.Write("list.txt", "Bar\n");
  project.Write("opcompat.toml",
                "ops = 'sub/ops.pbtxt'\n[[waiver]]\nrule = 'list-unknown-op'\nreason = 'soon'\n"
                "[[waiver]]\nrule = 'kernel-missing'\nreason = 'soon'\n");
  CHECK_LACKS(RunOpcompat({"check"}, project.path()).output, "waiver-unused");
  const std::string report = RunOpcompat({"coverage", "--list", "list.txt"}, project.path()).output;
  CHECK_CONTAINS(report, "opcompat.toml:2: warning: the waiver for list-unknown-op matches no");
  CHECK_LACKS(report, "kernel-missing");
}

TEST_CASE("update passes over a waived break and records the rest") {
  const BrokenProject project;
  project.Write("sub/ops.pbtxt", std::string(kWithoutAxis) + "op { name: 'New' }\n");
  CHECK(RunOpcompat({"update", "sub"}, project.path()).status == 1);
  project.Write("sub/opcompat.toml", kAxisWaiver);
  CHECK_CONTAINS(RunOpcompat({"check", "sub"}, project.path()).output, "Run: opcompat update sub");
  const nlohmann::json report = RunForJson({"update", "sub"}, project.path());
  CHECK(report["update"]["appended"] == nlohmann::json::array({"New"}));
  CHECK(report["update"]["dropped"].empty());
  CHECK(RunOpcompat({"update", "sub", "--check"}, project.path()).status == 0);
}

TEST_CASE("init writes a config and a history that check accepts, once") {
  const TempFolder project;
  project.Write("lib/my ops/list.pbtxt", kWithAxis);
  const std::vector<std::string> init{"init", "lib", "--ops", "lib/my ops/list.pbtxt"};
  REQUIRE(RunOpcompat(init, project.path()).status == 0);
  const std::string config = ReadFile(project.path() + "/lib/opcompat.toml");
  CHECK_CONTAINS(config, "\nops = \"my ops/list.pbtxt\"\n");
  CHECK_CONTAINS(config, "\nhistory = \"my ops/ops_history.v1.pbtxt\"\n");
  CHECK(RunOpcompat({"check", "lib"}, project.path()).status == 0);

  project.Write("lib/my ops/list.pbtxt", kWithoutAxis);
  const ProcessResult again = RunOpcompat(init, project.path());
  CHECK(again.status == 2);
  CHECK_CONTAINS(again.errors, "lib/opcompat.toml exists already");
  CHECK(ReadFile(project.path() + "/lib/opcompat.toml") == config);
  CHECK(RunOpcompat({"check", "lib"}, project.path()).status == 1);
}

TEST_CASE("init saves how the C++ was read") {
  const TempFolder project;
  project.Write("lib/include/attrs.h", "#define AXIS \"axis: int\"\n");
  project.Write("lib/src/ops.cc", "#include \"attrs.h\"\nREGISTER_OP(NAME).Attr(AXIS);\n");
  REQUIRE(
      RunOpcompat({"init", "lib", "--ops", "lib/src", "-I", "lib/include", "-D", "NAME=\"Foo\""},
                  project.path())
          .status == 0);
  const ProcessResult check = RunOpcompat({"check"}, project.path() + "/lib");
  CHECK_CONTAINS(check.output, "0 errors, 0 warnings, 0 infos");
}

TEST_CASE("init keeps a history that is there") {
  const BrokenProject project;
  CHECK(RunOpcompat({"init", "sub"}, project.path()).status == 0);
  CHECK(ReadFile(project.path() + "/sub/ops_history.v1.pbtxt") == kWithAxis);
}

TEST_CASE("init writes nothing for invalid ops, and no config that reads standard input") {
  const TempFolder project;
  const std::vector<std::string> init{"init", "--ops", "-"};
  CHECK(RunOpcompat(init, project.path(), "op { name: 'lower' }").status == 1);
  CHECK(std::filesystem::is_empty(project.path()));
  CHECK_CONTAINS(RunOpcompat(init, project.path(), kWithAxis).output, "opcompat check --ops -");
  CHECK_LACKS(ReadFile(project.path() + "/opcompat.toml"), "\nops =");
}

TEST_CASE("update shows the warnings that it records, and refuses those that the config raises") {
  const TempFolder project;
  const std::string history = project.Write("ops_history.v1.pbtxt", "op { name: 'Foo' }\n");
  project.Write("ops.pbtxt", "op { name: 'Foo' deprecation { version: 30 } }\n");
  const std::string before = ReadFile(history);
  CHECK(FindingKeys(RunForJson({"update", "--check"}, project.path())) ==
        std::set<std::string>{"warning deprecation-added Foo"});
  project.Write("opcompat.toml", "[severity]\ndeprecation-added = 'error'\n");
  CHECK(RunOpcompat({"update"}, project.path()).status == 1);
  CHECK(ReadFile(history) == before);
  CHECK(RunOpcompat({"update", "--accept-breaking", "Foo"}, project.path()).status == 0);
  CHECK(RunOpcompat({"check"}, project.path()).status == 0);
}

TEST_CASE("a run below the config's folder says that it did without") {
  const BrokenProject project;
  const auto output = [&] { return RunOpcompat({"check"}, project.path() + "/sub").output; };
  CHECK_LACKS(output(), "--config");
  project.Write("opcompat.toml", kAxisWaiver);
  CHECK_CONTAINS(output(), "give --config ../opcompat.toml");
}

TEST_CASE("a report never takes the place of a config, a list of ops or a model") {
  const BrokenProject project;
  const std::string name = GENERATE("opcompat.toml", "sub/ops.pbtxt", "frozen.pb");
  const ProcessResult result = RunOpcompat({"check", "sub", "-o", name}, project.path());
  CHECK(result.status == 2);
  CHECK_CONTAINS(result.errors, "a report cannot go to " + name);
}

}  // namespace opcompat
