#include "report/changelog/topics.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"

namespace opcompat {
namespace {

bool LosesLiteVersion(const ChangelogStep& step) {
  return std::ranges::any_of(step.lite_changes,
                             [](const LiteChange& change) { return !change.removed.empty(); });
}

}  // namespace

const Topic& TopicOf(const Finding& finding) {
  static_assert(kTopics.size() == static_cast<std::size_t>(ChangelogTopic::kCosmetic) + 1);
  const ChangelogTopic topic = finding.rule->changelog.topic;
  if (finding.severity == Severity::kError) return kBreakingTopic;
  if (finding.severity == Severity::kWarning && topic != ChangelogTopic::kDeprecations) {
    return kBehaviourTopic;
  }
  return *kTopics.at(static_cast<std::size_t>(topic));
}

std::vector<TopicCount> CountTopics(const Changelog& changelog) {
  std::map<const Topic*, std::size_t> counts;
  std::set<std::string_view> widened_ops;
  std::size_t lite_changes = 0;
  for (const ChangelogStep& step : changelog.steps) {
    lite_changes += step.lite_changes.size();
    for (const Change& change : step.changes) {
      const Topic* topic = &TopicOf(change.finding);
      if (topic != &kNewDtypesTopic || widened_ops.insert(change.finding.op).second) {
        ++counts[topic];
      }
    }
  }
  std::vector<TopicCount> ordered;
  for (const Topic* topic : kTopics) {
    if (counts.contains(topic)) ordered.push_back({topic, counts[topic]});
  }
  if (lite_changes > 0) ordered.push_back({&kLiteTopic, lite_changes});
  return ordered;
}

std::string Summarize(const Changelog& changelog) {
  const std::vector<TopicCount> counts = CountTopics(changelog);
  // A skipped commit may have changed anything, so the summary must not claim to be complete.
  const bool is_complete = changelog.skipped.empty();
  if (counts.empty()) {
    return std::string(is_complete ? kNothingChanged : "No change among the readable commits.");
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [topic, count] : counts) parts.push_back(Count(count, topic->one, topic->many));
  const bool breaks =
      counts[0].topic == &kBreakingTopic || std::ranges::any_of(changelog.steps, LosesLiteVersion);
  return JoinWithAnd(parts) + (is_complete && !breaks ? ". No breaking change." : ".");
}

}  // namespace opcompat
