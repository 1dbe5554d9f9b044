#include <nlohmann/json.hpp>

#include "base/file.h"
#include "cli_ci/project.h"
#include "support/catch.h"

namespace opcompat {
namespace {

// "path:line" of the first finding, as GitLab gets it.
std::string PlaceOfFirst(std::vector<std::string> arguments, const std::string& folder,
                         std::string_view input = {}) {
  arguments.insert(arguments.end(), {"--format", "gitlab"});
  const nlohmann::json place =
      nlohmann::json::parse(RunOpcompat(arguments, folder, input).output).at(0)["location"];
  return place["path"].get<std::string>() + ":" + place["lines"]["begin"].dump();
}

}  // namespace

TEST_CASE("one run writes several formats") {
  const BrokenProject project;
  const ProcessResult result = RunOpcompat({"check", "--format", "sarif=a=b.sarif", "--format",
                                            "markdown", "-o", "s.md", "--format", "text=-", "sub"},
                                           project.path());
  CHECK(result.status == 1);
  CHECK_CONTAINS(result.output, "sub/ops.pbtxt:2: error: Foo:");
  CHECK(nlohmann::json::parse(ReadFile(project.path() + "/a=b.sarif"))["version"] == "2.1.0");
  CHECK(ReadFile(project.path() + "/s.md").starts_with("## opcompat failed: 1 error"));
  CHECK(RunOpcompat({"check", "sub", "--fail-on", "never"}, project.path()).status == 0);
}

TEST_CASE("bad report options are refused before any work") {
  using Words = std::vector<std::string>;
  auto [arguments, error] = GENERATE(table<Words, std::string>({
      {{"--format", "sarf"}, "unknown format 'sarf'; did you mean 'sarif'?"},
      {{"--format", "sarif="}, "--format sarif= names no file"},
      {{"--format", "text", "--format", "json"}, "two formats would go to standard output"},
      {{"--format", "text=a", "--format", "json=./a"}, "two formats would go to ./a"},
      {{"--format", "json=a", "-o", "b"}, "-o b would stay empty"},
      {{"-o", "no/a"}, "there is no folder no"},
      {{"--fail-on", "all"}, "--fail-on takes error, warning, info or never, not 'all'"},
  }));
  const TempFolder project;
  project.Write("ops.pbtxt", kWithAxis);
  arguments.insert(arguments.begin(), "update");
  const ProcessResult result = RunOpcompat(arguments, project.path());
  CHECK(result.status == 2);
  CHECK_CONTAINS(result.errors, error);
  CHECK_FALSE(std::filesystem::exists(project.path() + "/ops_history.v1.pbtxt"));
}

TEST_CASE("every finding has a place in the repository") {
  const BrokenProject project;
  project.CommitAll("Start");
  const std::string sub = project.path() + "/sub";
  const auto place_for = [&](const std::string& ops, std::string_view input = {}) {
    return PlaceOfFirst({"diff", "ops_history.v1.pbtxt", ops}, sub, input);
  };
  CHECK(place_for("./ops.pbtxt") == "sub/ops.pbtxt:2");
  CHECK(place_for(sub + "/../sub/ops.pbtxt") == "sub/ops.pbtxt:2");
  CHECK(place_for("HEAD:sub/ops.pbtxt") == "sub/ops.pbtxt:2");
  CHECK(place_for("-", kWithoutAxis) == "sub/ops.pbtxt:1");
  CHECK(PlaceOfFirst({"diff", "tf:2.18", "tf:2.19"}, sub) == "sub/ops.pbtxt:1");

  const TempFolder elsewhere;
  CHECK(place_for(elsewhere.Write("ops.pbtxt", kWithoutAxis)) == "sub/ops.pbtxt:1");
  CHECK(PlaceOfFirst({"check", sub}, elsewhere.path()) == "sub/ops.pbtxt:2");
  RunOpcompat({"export", "ops.pbtxt", "-o", "ops.pb"}, sub);
  CHECK(place_for("ops.pb") == "sub/ops.pb:1");

  project.Write("sub/ops.pbtxt", "op { name: 'Bar' }\n");
  CHECK(PlaceOfFirst({"check"}, sub) == "sub/ops_history.v1.pbtxt:2");
  CHECK(PlaceOfFirst({"check", "--base", "HEAD"}, sub).starts_with("sub/ops"));
}

TEST_CASE("update tells in every format that the history is behind") {
  const TempFolder project;
  project.Write("ops.pbtxt", kWithAxis);
  const auto report = [&](const std::string& format) {
    return RunOpcompat({"update", "--check", "--format", format}, project.path()).output;
  };
  CHECK_CONTAINS(report("markdown"), "- Would append 2 ops: Bar, Foo\n");
  CHECK_CONTAINS(report("html"), "<li>Would append 2 ops: Bar, Foo</li>");
  CHECK_CONTAINS(report("junit"), "failures=\"1\"");
}

}  // namespace opcompat
