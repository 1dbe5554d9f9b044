#include "report/changelog/topics.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "compat/rules.h"

namespace opcompat {
namespace {

constexpr auto kCosmeticRules = std::to_array<std::string_view>(
    {"dtype-reordered", "dtype-duplicated", "dtype-deduplicated", "attr-reordered",
     "allowed-values-relisted", "default-respelled"});

// The last one takes every rule that has none of its own.
constexpr auto kBreakKinds = std::to_array<BreakKind>({
    {"op-removed", "Removed ops", "Replace the op, and export the graph again."},
    {"default-changed", "Changed defaults",
     "Graphs saved without the attr silently take the new value: set the old one explicitly."},
    {"dtype-removed", "Removed dtypes",
     "Cast to a dtype that the op still allows, and export the graph again."},
    {"attr-removed", "Removed attrs", "Stop setting the attr, and export the graph again."},
    {"attr-added-without-default", "New required attrs",
     "Export the graph again, so that its nodes set the attr."},
    {"default-removed", "Removed defaults", "Set the attr explicitly, and export the graph again."},
    {"attr-type-changed", "Retyped attrs",
     "Give the attr a value of its new type, and export the graph again."},
    {"attr-moved-to-input", "Attrs that became inputs",
     "Pass the value as a tensor, and export the graph again."},
    {"input-moved-to-attr", "Inputs that became attrs",
     "Pass the value as a constant attr, and export the graph again."},
    {"allowed-value-removed", "Removed values",
     "Choose a value that the attr still allows, and export the graph again."},
    {"minimum-raised", "Raised minimums", "Meet the new minimum, and export the graph again."},
    {"invalid-op", "Invalid definitions",
     "TensorFlow refuses to register these ops: their definitions must be mended."},
    {"op-duplicated", "Ops defined twice",
     "TensorFlow refuses to register an op twice: one definition must go."},
    {"", "Changed signatures",
     "Rebuild the nodes to fit the new inputs and outputs, and export the graph again."},
});

}  // namespace

const Topic& TopicOf(const Finding& finding) {
  const Rule* rule = finding.rule;
  if (finding.severity == Severity::kError) return kBreakingTopic;
  if (rule == &kDeprecationAdded || rule == &kDeprecationVersionChanged ||
      rule == &kDeprecationRemoved) {
    return kDeprecationTopic;
  }
  if (finding.severity == Severity::kWarning) return kBehaviourTopic;
  if (rule == &kOpAdded || rule == &kOpSucceeded) return kNewOpsTopic;
  if (rule == &kDtypeAdded) return kNewDtypesTopic;
  if (rule == &kAttrAdded) return kNewAttrsTopic;
  return std::ranges::count(kCosmeticRules, rule->id) > 0 ? kCosmeticTopic : kOtherTopic;
}

std::vector<TopicCount> CountTopics(const Changelog& changelog) {
  std::map<const Topic*, std::size_t> counts;
  std::set<std::string_view> widened_ops;
  for (const ChangelogStep& step : changelog.steps) {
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
  return ordered;
}

std::string Summarize(const Changelog& changelog) {
  const std::vector<TopicCount> counts = CountTopics(changelog);
  // What was passed over may hold anything.
  const bool is_complete = changelog.skipped.empty();
  if (counts.empty()) {
    return std::string(is_complete ? kNothingChanged : "No change among the readable commits.");
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [topic, count] : counts) parts.push_back(Count(count, topic->one, topic->many));
  return JoinWithAnd(parts) +
         (is_complete && counts[0].topic != &kBreakingTopic ? ". No breaking change." : ".");
}

const BreakKind& BreakKindOf(const Finding& error) {
  const auto* kind = std::ranges::find(kBreakKinds, error.rule->id, &BreakKind::rule_id);
  return kind == kBreakKinds.end() ? kBreakKinds.back() : *kind;
}

}  // namespace opcompat
