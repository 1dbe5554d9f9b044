#include <nlohmann/json.hpp>
#include <utility>

#include "report/changelog/formats.h"
#include "report/changelog/topics.h"
#include "report/json_format.h"
#include "report/summary.h"

namespace opcompat {
namespace {

nlohmann::ordered_json CommitAsJson(const CommitSummary& commit) {
  return {{"id", commit.short_id}, {"date", commit.date}, {"subject", commit.subject}};
}

nlohmann::ordered_json ChangeAsJson(const Change& change, const ChangelogStep& step) {
  const Topic& topic = TopicOf(change.finding);
  nlohmann::ordered_json json = ToJson(change.finding);
  json["from"] = step.from;
  json["to"] = step.to;
  json["topic"] = topic.id;
  if (&topic == &kBreakingTopic) json["advice"] = change.finding.rule->changelog.advice;
  if (!change.successor.empty()) json["successor"] = change.successor;
  if (change.op->has_deprecation()) json["deprecated_from"] = change.op->deprecation().version();
  return json;
}

}  // namespace

std::string ChangelogAsJson(const Changelog& changelog) {
  auto steps = nlohmann::ordered_json::array();
  auto changes = nlohmann::ordered_json::array();
  auto lite = nlohmann::ordered_json::array();
  Findings findings;
  for (const ChangelogStep& step : changelog.steps) {
    steps.push_back({{"from", step.from}, {"to", step.to}, {"changes", step.changes.size()}});
    if (step.commit) steps.back()["commit"] = CommitAsJson(*step.commit);
    for (const LiteChange& change : step.lite_changes) {
      lite.push_back({{"op", change.op},
                      {"from", step.from},
                      {"to", step.to},
                      {"new", change.is_new},
                      {"added", change.added},
                      {"removed", change.removed}});
    }
    for (const Change& change : step.changes) {
      changes.push_back(ChangeAsJson(change, step));
      findings.push_back(change.finding);
    }
  }
  auto skipped = nlohmann::ordered_json::array();
  for (const SkippedCommit& one : changelog.skipped) {
    skipped.push_back({{"commit", CommitAsJson(one.commit)}, {"reason", one.reason}});
  }
  const FindingCounts counts(findings);
  return DumpJson({
      {"schema", 1},
      {"from", changelog.from},
      {"to", changelog.to},
      {"summary",
       {{"errors", counts.errors}, {"warnings", counts.warnings}, {"infos", counts.infos}}},
      {"notes", changelog.notes},
      {"skipped", std::move(skipped)},
      {"steps", std::move(steps)},
      {"findings", std::move(changes)},
      {"tflite", std::move(lite)},
  });
}

}  // namespace opcompat
