#include <algorithm>
#include <nlohmann/json.hpp>
#include <regex>

#include "base/file.h"
#include "base/text.h"
#include "fixtures.h"
#include "support/tensorflow_changes.h"

namespace opcompat {
namespace {

// Each finding needs a list item that names its op and all that it is about.
void CheckNothingIsLost(const std::string& markdown, const nlohmann::json& diff) {
  const std::string unwrapped = std::regex_replace(markdown, std::regex("\n +(?=[^- ])"), " ");
  const std::vector<std::string_view> lines = Split(unwrapped, '\n');
  REQUIRE(!diff["findings"].empty());
  for (const nlohmann::json& finding : diff["findings"]) {
    const std::string op = finding["op"];
    const std::string subject = finding["subject"];
    std::vector<std::vector<std::string>> wanted{{"`" + op + "`", subject}};
    if (finding["rule"] == "dtype-added" && finding.contains("values")) {
      wanted.clear();
      for (const nlohmann::json& dtype : finding["values"]) {
        wanted.push_back({"`" + op + (subject == "T" ? "`" : "." + subject + "`"),
                          Lowercase(dtype.get<std::string>().substr(3))});
      }
    }
    for (const std::vector<std::string>& parts : wanted) {
      INFO(Join(parts, " "));
      CHECK(std::ranges::any_of(lines, [&](std::string_view line) {
        return line.find(parts[0]) != std::string::npos && line.find(parts[1]) != std::string::npos;
      }));
    }
  }
}

}  // namespace

TEST_CASE("the changelog reads like release notes") {
  CHECK(OutputOf({"changelog", "old.pbtxt", "new.pbtxt"}, EveryTopic().path()) ==
        R"(# Op changes from `old.pbtxt` to `new.pbtxt`

2 breaking changes, 1 change in behaviour, 1 deprecation change, 3 new ops, 2 ops with new dtypes, 2 new attrs, 1 other change and 1 cosmetic change.

## Breaking changes

- **Removed ops.** Replace the op, and export the graph again.
  - `Rpc`: use `RpcV2`
- **Removed dtypes.** Cast to a dtype that the op still allows, and export the graph again.
  - `Abs`: `T` no longer allows int8

## Changes in behaviour

- `Join`: became stateful

## Deprecations

- `Pool`: deprecated from GraphDef version 9; use `PoolV2`

## New ops

- `Zeta`
- `PoolV2`: succeeds `Pool`; attr 'k' became an input
- `RpcV2`: new version of an existing op

## New dtypes

- **half**: `Abs`, `Cast.To`
- **uint8**: `Cast.To`

## New attrs

- `Sort`: `stable: bool = false`; `axis: int = 0`

## Other compatible changes

- `Join`: the minimum of 'N' went from 2 to 1

*Cosmetic:* T lists its dtypes in another order (`Neg`).
)");
}

TEST_CASE("a changelog of several sources has the newest step first") {
  const EveryTopic folder;
  OutputOf({"changelog", "old.pbtxt", "new.pbtxt", "./new.pbtxt", "-o", "out.md"}, folder.path());
  CHECK_CONTAINS(ReadFile(folder.path() + "/out.md"),
                 "## `./new.pbtxt` (since `new.pbtxt`)\n\nNo signature changed.\n\n"
                 "## `new.pbtxt` (since `old.pbtxt`)\n\n### Breaking changes\n");
}

TEST_CASE("the JSON changelog has the findings of diff with advice and successors") {
  const EveryTopic folder;
  const nlohmann::json log = RunForJson({"changelog", "old.pbtxt", "new.pbtxt"}, folder.path());
  const nlohmann::json diff = RunForJson({"diff", "old.pbtxt", "new.pbtxt"}, folder.path());
  CHECK(FindingKeys(log) == FindingKeys(diff));
  CHECK(log["summary"] == diff["summary"]);
  const nlohmann::json& findings = log["findings"];
  const nlohmann::json& removal = *std::find_if(findings.begin(), findings.end(),
                                                [](const auto& one) { return one["op"] == "Rpc"; });
  CHECK(removal["topic"] == "breaking");
  CHECK(removal["successor"] == "RpcV2");
  CHECK(removal["advice"] == "Replace the op, and export the graph again.");
  CHECK(removal["to"] == "new.pbtxt");
}

TEST_CASE("changelog refuses arguments that do not fit") {
  const auto [arguments, message] = GENERATE(table<std::string, std::string>({
      {"changelog tf:2.4", "two or more sources"},
      {"changelog tf:2.4 tf:2.6 --format sarif", "markdown, html or json, not 'sarif'"},
      {"changelog tf:2.4 tf:2.6 --ops x", "--ops goes only with --git"},
      {"changelog ops.pbtxt --git a..b", "use --ops ops.pbtxt"},
  }));
  const std::vector<std::string_view> words = Split(arguments, ' ');
  const ProcessResult result = RunOpcompat({words.begin(), words.end()});
  CHECK(result.status == 2);
  CHECK_CONTAINS(result.errors, message);
}

TEST_CASE("users' text stays text in the Markdown and JSON changelogs") {
  const HostileRepository repository;
  const std::string markdown = repository.Changelog("markdown");
  CHECK_CONTAINS(markdown, "# Op changes from `` <b>`v1` `` to `HEAD`\n");
  CHECK_CONTAINS(markdown,
                 R"( \</script\>\<script\>document.title='x'\</script\>"\`\|`%::@all` ()");
  CHECK_CONTAINS(markdown, std::string("- ``") + kHostileText + "\\n# Heading``\n");
  CHECK_LACKS(markdown, "\n# Heading");
  const auto json = nlohmann::json::parse(repository.Changelog("json"));
  CHECK(json["steps"][0]["commit"]["subject"] == kHostileText);
  CHECK(json["findings"][0]["op"] == kHostileText + std::string("\n# Heading"));
}

TEST_CASE("the Markdown changelog loses no change between releases") {
  const auto [from, to] =
      GENERATE(table<std::string, std::string>({{"tf:1.1", "tf:1.10"}, {"tf:2.4", "tf:2.19"}}));
  CheckNothingIsLost(OutputOf({"changelog", from, to}), RunForJson({"diff", from, to}));
}

TEST_CASE("the changelog of TensorFlow's half and bfloat16 commit fits in 40 lines") {
  SKIP_WITHOUT_SHARED();
  const std::string& folder = TensorFlowCommits();
  const std::string before = std::string("c-a1e0ac4b62^:") + kTensorFlowOps;
  const std::string after = std::string("c-a1e0ac4b62:") + kTensorFlowOps;
  const nlohmann::json diff = RunForJson({"diff", before, after}, folder);
  using Words = std::vector<std::string>;
  for (const Words& command : {Words{"changelog", before, after},
                               Words{"changelog", "--git", "c-a1e0ac4b62^..c-a1e0ac4b62"}}) {
    const std::string markdown = OutputOf(command, folder);
    CHECK(std::ranges::count(markdown, '\n') <= 40);
    CheckNothingIsLost(markdown, diff);
    CHECK(DtypeAndOpChanges(RunForJson(command, folder)) == HalfAndBfloat16Changes());
  }
}

}  // namespace opcompat
