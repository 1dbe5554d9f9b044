// Each rule has a folder in fixtures/: old.pbtxt is a history, new.pbtxt fires the rule and gives
// expected.txt, and near_miss.pbtxt does not fire it.

#include <fmt/format.h>

#include <algorithm>

#include "base/file.h"
#include "compat/compare_registries.h"
#include "compat/history_rules.h"
#include "compat/rules.h"
#include "pbtxt/op_list_reader.h"
#include "support/catch.h"

namespace opcompat {
namespace {

std::string FixturePath(const Rule& rule, std::string_view name) {
  return fmt::format("tests/compat/fixtures/{}/{}", rule.id, name);
}

std::vector<OpEntry> ReadFixture(const Rule& rule, const std::string& name) {
  return OpListReader().Read(ReadFile(SourcePath(FixturePath(rule, name))), name);
}

Findings JudgeFixture(const Rule& rule, const std::string& name) {
  const History history("old", ReadFixture(rule, "old.pbtxt"));
  if (&rule == &kHistoryRewritten)
    return FindRewrittenOps(history, History(name, ReadFixture(rule, name)));
  return CheckAgainstHistory(history, Registry(name, ReadFixture(rule, name)));
}

}  // namespace

TEST_CASE("every rule fires on its fixture as the snapshot has it") {
  for (const Rule* rule : CompatRules()) {
    INFO(rule->id);
    const Findings findings = JudgeFixture(*rule, "new.pbtxt");
    CHECK(std::ranges::count(findings, rule, &Finding::rule) > 0);
    std::string lines;
    for (const Finding& finding : findings) {
      lines +=
          fmt::format("{}: {} {} {}({}) backward={} forward={}: {}\n", ToString(finding.location),
                      SeverityName(finding.severity), finding.rule->id, finding.op, finding.subject,
                      finding.backward, finding.forward, finding.message);
    }
    CheckSnapshot(lines, FixturePath(*rule, "expected.txt"));
  }
}

TEST_CASE("every rule that can report a break in a changelog has a heading and advice") {
  for (const Rule* rule : CompatRules()) {
    if (rule->severity != Severity::kError || rule == &kHistoryRewritten) continue;
    INFO(rule->id);
    CHECK(!rule->changelog.heading.empty());
    CHECK(!rule->changelog.advice.empty());
  }
}

TEST_CASE("every rule stays silent on its near miss") {
  for (const Rule* rule : CompatRules()) {
    INFO(rule->id);
    CHECK(std::ranges::count(JudgeFixture(*rule, "near_miss.pbtxt"), rule, &Finding::rule) == 0);
  }
}

TEST_CASE("every fixture is silent against itself") {
  for (const Rule* rule : CompatRules()) {
    for (const char* name : {"old.pbtxt", "new.pbtxt", "near_miss.pbtxt"}) {
      INFO(FixturePath(*rule, name));
      CHECK(DiffRegistries({name, ReadFixture(*rule, name)}, {name, ReadFixture(*rule, name)})
                .empty());
    }
  }
}

}  // namespace opcompat
