#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/text.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {

TEST_CASE("the rule reference is current") {
  CheckSnapshot(RunOpcompat({"explain", "--format", "markdown"}).output, "docs/rules.md");
}

TEST_CASE("every rule in the source is on the list once and says all that it must") {
  std::multiset<std::string> written;
  for (const auto& file : std::filesystem::recursive_directory_iterator(SourcePath("src"))) {
    if (!file.is_regular_file()) continue;
    const std::string text = ReadFile(file.path());
    for (const std::string_view line : Split(text, '\n')) {
      if (Trim(line).starts_with(".id = \"")) written.emplace(Split(line, '"').at(1));
    }
  }
  std::multiset<std::string> listed;
  const nlohmann::json report = RunForJson({"explain"});
  for (const nlohmann::json& rule : report["rules"]) {
    INFO(rule);
    listed.insert(rule["id"].get<std::string>());
    CHECK(listed.count(rule["id"]) == 1);
    for (const char* part : {"why", "example", "fix"})
      CHECK(!rule[part].get<std::string>().empty());
  }
  CHECK(listed == written);
}

TEST_CASE("explain tells of one rule and suggests the nearest to a mistyped one") {
  const ProcessResult known = RunOpcompat({"explain", "default-removed"});
  CHECK(known.status == 0);
  CHECK(known.output ==
        "default-removed (error)\n\n"
        "Why:     Graphs that were saved without the attr no longer load.\n"
        "Example: 'axis: int = 0' becomes 'axis: int'\n"
        "Fix:     Restore the default.\n");
  const ProcessResult mistyped = RunOpcompat({"explain", "dtype-remved"});
  CHECK(mistyped.status == 2);
  CHECK(mistyped.errors ==
        "opcompat: error: unknown rule 'dtype-remved'; did you mean 'dtype-removed'?\n");
}

}  // namespace opcompat
