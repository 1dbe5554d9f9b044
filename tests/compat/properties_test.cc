#include <algorithm>

#include "compat/compare_ops.h"
#include "compat/rules.h"
#include "compat/verdict.h"
#include "pbtxt/text_writer.h"
#include "registry/op_def.h"
#include "support/catch.h"
#include "support/random_ops.h"

namespace opcompat {
namespace {

constexpr int kRounds = 4000;

bool HasError(const Findings& findings) {
  return std::ranges::count(findings, Severity::kError, &Finding::severity) > 0;
}

}  // namespace

TEST_CASE("an op does not differ from itself or from itself with prose") {
  RandomOps random(1);
  for (int round = 0; round < kRounds / 4; ++round) {
    const pb::OpDef op = random.Make("Foo");
    pb::OpDef described = op;
    described.set_summary("Does it.");
    for (pb::AttrDef& attr : *described.mutable_attr()) attr.set_description("An attr.");
    for (pb::ArgDef& arg : *described.mutable_input_arg()) arg.set_description("An input.");
    if (op.has_deprecation()) described.mutable_deprecation()->set_explanation("Use Bar.");
    INFO(OneLineText(op));
    REQUIRE(CompareOps(MakeOpEntry(op, {}), MakeOpEntry(op, {})).empty());
    REQUIRE(CompareOps(MakeOpEntry(op, {}), MakeOpEntry(described, {})).empty());
  }
}

TEST_CASE("every difference between valid ops has a rule of its own") {
  RandomOps random(2);
  for (int round = 0; round < kRounds; ++round) {
    const pb::OpDef before = random.Make("Foo");
    const pb::OpDef after = random.Edit(before);
    INFO(OneLineText(before) << "\n" << OneLineText(after));
    const Findings findings = CompareOps(MakeOpEntry(before, {}), MakeOpEntry(after, {}));
    REQUIRE(findings.empty() == (ComparableBytes(before) == ComparableBytes(after)));
    REQUIRE(std::ranges::count(findings, &kOpChanged, &Finding::rule) == 0);
    for (const Finding& finding : findings) {
      if (finding.severity == Severity::kError) REQUIRE_FALSE(finding.backward);
    }
  }
}

TEST_CASE("the rules have an error exactly when the op may not follow its history") {
  RandomOps random(3);
  int refused = 0;
  for (int round = 0; round < kRounds; ++round) {
    std::vector<OpEntry> entries{MakeOpEntry(random.Make("Foo"), {})};
    for (int more = random.Below(3); more >= 0; --more) {
      entries.push_back(MakeOpEntry(random.Edit(*entries.back().def), {}));
    }
    std::string story;
    for (const OpEntry& entry : entries) story += OneLineText(*entry.def) + "\n";
    INFO(story);
    const auto past = std::span(entries).first(entries.size() - 1);
    const bool may_follow = IsCompatibleWithHistory(past, *entries.back().def);
    REQUIRE(HasError(CompareWithEntries(past, entries.back())) == !may_follow);
    refused += static_cast<int>(!may_follow);
  }
  CHECK(refused > kRounds / 4);
  CHECK(refused < kRounds * 9 / 10);
}

}  // namespace opcompat
