#include "policy/policy.h"

#include "policy/all_rules.h"
#include "policy/config.h"
#include "support/catch.h"

namespace opcompat {
namespace {

constexpr auto kToday = std::chrono::year(2030) / 6 / 15;

Finding Removed(const std::string& op, const std::string& attr = "axis") {
  return MakeFinding(*FindRule("attr-removed"), op, attr, "gone", {"ops.pbtxt", 1});
}

Config WithWaiver(const std::string& keys) {
  return ParseConfig("[[waiver]]\nreason = 'fine'\n" + keys, "c.toml", "");
}

Findings Applied(const Config& config, Findings findings, const WaiverScope& scope = {}) {
  ApplyPolicy(config, scope, kToday, findings);
  return findings;
}

}  // namespace

TEST_CASE("a waiver covers what matches all of its rule, op and subject") {
  Finding other_rule = Removed("FooV2");
  other_rule.rule = FindRule("default-changed");
  const Findings findings =
      Applied(WithWaiver("rule = 'attr-removed'\nop = 'Foo*'\nsubject = 'axis'"),
              {Removed("FooV2"), Removed("AFoo"), Removed("FooV2", "axis2"), other_rule});
  REQUIRE(findings.size() == 4);
  CHECK(findings[0].waiver_reason == "fine");
  for (std::size_t at = 0; at < findings.size(); ++at) CHECK(findings[at].waived == (at == 0));
}

TEST_CASE("a waiver holds on its last day and then says that it expired") {
  const Findings on_the_day = Applied(WithWaiver("op = 'A'\nexpires = 2030-06-15"), {Removed("A")});
  REQUIRE(on_the_day.size() == 1);
  CHECK(on_the_day[0].waived);

  const Findings after = Applied(WithWaiver("op = 'A'\nexpires = '2030-06-14'"), {Removed("A")});
  REQUIRE(after.size() == 2);
  CHECK(after[0].IsLive());
  CHECK(after[1].rule->id == "waiver-expired");
  CHECK(after[1].message ==
        "the waiver for any rule on A expired after 2030-06-14 and no longer covers 1 finding");
  CHECK(after[1].location == Location{"c.toml", 1});
}

TEST_CASE("an idle waiver is reported only by a run that could have used it") {
  const auto [expiry, id] = GENERATE(table<std::string, std::string>(
      {{"", "waiver-unused"}, {"expires = 2020-01-01", "waiver-expired"}}));
  const Config config = WithWaiver("rule = 'attr-removed'\n" + expiry);
  CHECK(Applied(config, {}).empty());
  CHECK(Applied(config, {}, {.rules = {FindRule("op-added")}}).empty());

  WaiverScope scope{.rules = {FindRule("attr-removed")}};
  const Findings findings = Applied(config, {}, scope);
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].rule->id == id);
  CHECK(findings[0].IsLive());

  scope.inherited = config.waivers;
  CHECK(Applied(config, {}, scope).at(0).preexisting);
}

TEST_CASE("an inherited waiver that expired concerns only a change that it would have covered") {
  const Config config = WithWaiver("op = 'A'\nexpires = 2020-01-01");
  Finding old_fault = Removed("A");
  old_fault.preexisting = true;
  CHECK(Applied(config, {old_fault}, {.inherited = config.waivers}).at(1).preexisting);
  CHECK(Applied(config, {Removed("A")}, {.inherited = config.waivers}).at(1).IsLive());
}

TEST_CASE("two waivers of one finding are both in use") {
  const Config config = WithWaiver("op = 'A'\n[[waiver]]\nop = '*'\nreason = 'all'");
  const Findings findings = Applied(config, {Removed("A")}, {.rules = AllRules()});
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].waiver_reason == "fine");
}

TEST_CASE("severities apply to every rule, and a rule that is off leaves a note") {
  const Config config =
      WithWaiver("op = 'B'\n[severity]\nwaiver-unused = 'error'\nattr-removed = 'off'");
  Findings findings{Removed("A")};
  const auto notes = ApplyPolicy(config, {.rules = AllRules()}, kToday, findings);
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].rule->id == "waiver-unused");
  CHECK(findings[0].severity == Severity::kError);
  CHECK(notes == std::vector<std::string>{"Not shown, since c.toml turns them off: attr-removed."});
}

}  // namespace opcompat
