#include "policy/waiver.h"

#include <algorithm>

#include "base/text.h"
#include "policy/all_rules.h"
#include "policy/config_table.h"
#include "policy/policy.h"

namespace opcompat {
namespace {

bool AnyGlobMatches(const std::vector<std::string>& globs, const std::string& name) {
  return globs.empty() || std::ranges::any_of(globs, [&](const std::string& glob) {
           return glob == name || GlobMatches(glob, name);
         });
}

std::vector<std::string> ReadGlobs(const ConfigTable& table, const std::string& key) {
  std::vector<std::string> globs = table.Strings(key);
  const std::vector<std::string> keys = table.Keys();
  if (globs.empty() && std::ranges::find(keys, key) != keys.end()) {
    throw table.ErrorAtKey(key, fmt::format("'{}' is empty; leave it out to match any", key));
  }
  return globs;
}

void CheckWaivedRule(const ConfigTable& table, const std::string& glob) {
  if (std::ranges::find(PolicyRules(), glob, &Rule::id) != PolicyRules().end()) {
    throw table.ErrorAtKey("rule", glob + " cannot be waived; set it under [severity]");
  }
  const Waiver alone{.rules = {glob}};
  if (std::ranges::none_of(AllRules(), [&](const Rule* rule) { return alone.CoversRule(*rule); })) {
    throw table.ErrorAtKey("rule", DescribeUnknownRule(glob));
  }
}

}  // namespace

bool Waiver::CoversRule(const Rule& rule) const {
  return AnyGlobMatches(rules, std::string(rule.id));
}

bool Waiver::Covers(const Finding& finding) const {
  return AnyGlobMatches(ops, finding.op) && CoversRule(*finding.rule) &&
         AnyGlobMatches(subjects, finding.subject);
}

std::string Waiver::Describe() const {
  return fmt::format("{}{}{}", rules.empty() ? "any rule" : Join(rules, ", "),
                     ops.empty() ? "" : " on " + Join(ops, ", "),
                     subjects.empty() ? "" : " (" + Join(subjects, ", ") + ")");
}

Waiver ReadWaiver(const ConfigTable& table) {
  Waiver waiver{.rules = ReadGlobs(table, "rule"),
                .ops = ReadGlobs(table, "op"),
                .subjects = ReadGlobs(table, "subject"),
                .reason = table.String("reason"),
                .expires = table.Date("expires"),
                .location = table.location()};
  // Check for unknown keys first, so that a misspelt key is not reported as a missing one.
  table.RefuseUnknownKeys();
  for (const std::string& rule : waiver.rules) CheckWaivedRule(table, rule);
  if (waiver.rules.empty() && waiver.ops.empty()) {
    throw table.ErrorAtKey("rule", "a waiver needs a 'rule', an 'op' or both");
  }
  if (waiver.reason.empty()) throw table.ErrorAtKey("reason", "a waiver needs a 'reason'");
  return waiver;
}

}  // namespace opcompat
