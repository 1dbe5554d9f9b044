#include "policy/config.h"

#include "base/temp_folder.h"
#include "base/text.h"
#include "policy/all_rules.h"
#include "policy/starting_config.h"
#include "support/catch.h"

namespace opcompat {
namespace {

std::string FirstLineOfError(std::string_view text, const std::string& folder = "sub") {
  const std::string error = ErrorOf([&] { ParseConfig(text, "c.toml", folder); });
  return error.substr(0, error.find('\n'));
}

}  // namespace

TEST_CASE("a config gives paths from its folder, severities and waivers, however it was saved") {
  const std::string end = GENERATE("\n", "\r\n");
  const std::string mark = GENERATE("", "\xef\xbb\xbf");
  const Config config = ParseConfig(
      mark + Join({"ops = './src/ops'", "history = '../history'  # why", "[severity]",
                   "\tattr-added = 'off'", "op-added = 'error'", "[[waiver]]", "rule = 'attr-*'",
                   "op = ['A', 'B?']", "reason = 'fine'", "expires = 2031-02-03"},
                  end),
      "c.toml", "a/b");
  CHECK(config.ops == std::vector<std::string>{"a/b/src/ops"});
  CHECK(config.history == "a/history");
  CHECK(config.severities.at(FindRule("attr-added")) == std::nullopt);
  CHECK(config.severities.at(FindRule("op-added")) == Severity::kError);
  REQUIRE(config.waivers.size() == 1);
  CHECK(config.waivers[0].Describe() == "attr-* on A, B?");
  CHECK(config.waivers[0].location == Location{"c.toml", 6});
  CHECK((config.waivers[0].expires == std::chrono::year(2031) / 2 / 3));
}

TEST_CASE("a mistake in a config is an error at its line") {
  const auto [text, error] = GENERATE(table<std::string, std::string>({
      {"\nhistroy = 'h'", "2:1: unknown key 'histroy'; did you mean 'history'?"},
      {"[[waivers]]", "1:3: unknown key 'waivers'; did you mean 'waiver'?"},
      {"[waiver]", "1:2: 'waiver' is a list of tables: write [[waiver]]"},
      {"severity = 'off'", "1:1: 'severity' is a table: write [severity]"},
      {"ops = 3", "1:7: 'ops' takes a string in quotes"},
      {"[severity]\nop-remved = 'off'",
       "2:1: unknown rule 'op-remved'; did you mean 'op-removed'?"},
      {"[severity]\nop-added = 'eror'", "2:1: unknown severity 'eror'; did you mean 'error'?"},
      {"[severity]\nop-added = 'silent'",
       "2:1: unknown severity 'silent'; there are error, warning, info and off"},
      {"[[waiver]]\nop = 'A'\nreson = 'x'", "3:1: unknown key 'reson'; did you mean 'reason'?"},
      {"[[waiver]]\nops = 'A'\nreason = 'x'", "2:1: unknown key 'ops'; did you mean 'op'?"},
      {"[[waiver]]\nop = 'A'\nhistory = 'x'",
       "3:1: unknown key 'history'; it belongs above the first [table]"},
      {"[[waiver]]\nop = 'A'", "1:1: a waiver needs a 'reason'"},
      {"[[waiver]]\nop = 'A'\nreason = ' '", "3:10: 'reason' cannot be blank"},
      {"[[waiver]]\nreason = 'x'", "1:1: a waiver needs a 'rule', an 'op' or both"},
      {"[[waiver]]\nop = []\nreason = 'x'", "2:1: 'op' is empty; leave it out to match any"},
      {"[[waiver]]\nrule = 'op-remved'\nreason = 'x'",
       "2:1: unknown rule 'op-remved'; did you mean 'op-removed'?"},
      {"[[waiver]]\nrule = 'waiver-unused'\nreason = 'x'",
       "2:1: waiver-unused cannot be waived; set it under [severity]"},
      {"[[waiver]]\nexpires = '2030-02-30'", "2:1: 'expires' takes a date such as 2030-06-30"},
      {"waiver = [{reason = 'é', opp = 'A'}]", "1:26: unknown key 'opp'; did you mean 'op'?"},
  }));
  CHECK(FirstLineOfError(text) == "c.toml:" + error);
}

TEST_CASE("a config that is not TOML is an error at its line") {
  CHECK(FirstLineOfError("ops = 'a'\n\nops = 'b'").starts_with("c.toml:3:"));
  CHECK(FirstLineOfError("a = " + std::string(100000, '[')).starts_with("c.toml:1:"));
  std::string dotted = "a";
  for (int depth = 0; depth < 200000; ++depth) dotted += ".a";
  CHECK(FirstLineOfError(dotted + " = 1").starts_with("c.toml:1:"));
}

TEST_CASE("a path in a config neither loads a library nor reads standard input") {
  const TempFolder folder;
  folder.Write("disguised.pbtxt", "\177ELF");
  std::filesystem::create_symlink("/dev/stdin", folder.path() + "/link.pbtxt");
  for (const std::string path : {"libops.so", "lib/libops.so.2", "disguised.pbtxt"}) {
    CHECK_CONTAINS(FirstLineOfError("ops = '" + path + "'", folder.path()),
                   "cannot name a library");
  }
  for (const std::string path : {"-", "/dev/stdin", "link.pbtxt"}) {
    CHECK_CONTAINS(FirstLineOfError("history = '" + path + "'", folder.path()),
                   "cannot name standard input");
  }
  CHECK(ParseConfig("ops = './-'", "c.toml", "").ops.at(0) == "./-");
  CHECK_CONTAINS(FirstLineOfError("ops = 'HEAD:libops.so'"), "cannot name a revision");
  CHECK(ParseConfig("history = 'tf:2.19'", "c.toml", "sub").history == "tf:2.19");
}

TEST_CASE("the starting config is valid, also with its examples switched on") {
  std::string text;
  const std::string starting = StartingConfig({"a \"b\"\\c.pbtxt"}, "h");
  for (const std::string_view line : Split(starting, '\n')) {
    const bool is_example = line.starts_with("# [[") ||
                            (line.starts_with("# ") && line.find(" = ") != std::string_view::npos);
    text.append(line.substr(is_example ? 2 : 0)).append("\n");
  }
  CHECK(ParseConfig(starting, "c.toml", "").waivers.empty());
  const Config config = ParseConfig(text, "c.toml", "");
  CHECK(config.ops.at(0) == "a \"b\"\\c.pbtxt");
  CHECK(config.severities.size() == 2);
  CHECK(config.waivers.size() == 1);
}

}  // namespace opcompat
