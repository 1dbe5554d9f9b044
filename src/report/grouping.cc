#include "report/grouping.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/text.h"

namespace opcompat {
namespace {

// Fewer findings than this are listed one by one if a group would hide their messages.
constexpr std::size_t kFewestInMixedGroup = 6;

template <typename KeyOf>
std::vector<FindingRefs> GroupByKey(const FindingRefs& findings, const KeyOf& key_of) {
  std::vector<FindingRefs> groups;
  std::map<decltype(key_of(Finding())), std::size_t> positions;
  for (const Finding* finding : findings) {
    const auto [slot, is_first] = positions.try_emplace(key_of(*finding), groups.size());
    if (is_first) groups.emplace_back();
    groups[slot->second].push_back(finding);
  }
  return groups;
}

bool HasOneMessage(const FindingRefs& group) {
  return std::ranges::all_of(
      group, [&](const Finding* finding) { return finding->message == group.front()->message; });
}

// Returns a value that is equal for findings that repeat each other.
auto RepeatKey(const Finding& finding) {
  const bool has_cause = !finding.cause.empty();
  const bool stays_apart =
      !has_cause && finding.location.line > 0 && finding.severity != Severity::kInfo;
  std::vector<std::string> words{has_cause ? finding.cause : finding.message};
  if (!has_cause) {
    for (const Detail& advice : AdviceOn(finding)) words.push_back(advice.value);
    for (const Detail& detail : finding.details) words.push_back(detail.value);
  }
  return std::tuple(finding.rule, finding.severity, has_cause, stays_apart ? &finding : nullptr,
                    words);
}

}  // namespace

std::vector<FindingRefs> GroupByRule(const FindingRefs& findings) {
  return GroupByKey(findings, [](const Finding& finding) { return finding.rule; });
}

std::vector<FindingRefs> GroupRepeats(const FindingRefs& findings, bool is_verbose) {
  std::vector<FindingRefs> groups;
  const auto add_each = [&](const FindingRefs& some) {
    for (const Finding* finding : some) groups.push_back({finding});
  };
  if (is_verbose) {
    add_each(findings);
    return groups;
  }
  FindingRefs shown = findings;
  std::erase_if(shown, [](const Finding* finding) { return finding->is_minor; });
  for (const FindingRefs& group : GroupByKey(shown, RepeatKey)) {
    if (group.size() >= kFewestInMixedGroup || HasOneMessage(group)) {
      groups.push_back(group);
    } else {
      add_each(group);
    }
  }
  return groups;
}

std::string GroupMessage(const FindingRefs& group) {
  return HasOneMessage(group) ? group.front()->message : group.front()->cause;
}

std::vector<std::string> MemberNames(const FindingRefs& group) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  for (const Finding* finding : group) {
    const std::string name = finding->op.empty() ? ToString(finding->location) : finding->op;
    if (!name.empty() && seen.insert(name).second) names.push_back(name);
  }
  return names;
}

std::string CountMembers(const FindingRefs& group) {
  const bool is_one_each =
      std::ranges::none_of(group, [](const Finding* finding) { return finding->op.empty(); }) &&
      MemberNames(group).size() == group.size();
  return Count(group.size(), is_one_each ? "op" : "finding");
}

std::string SharedPathOf(const Findings& findings) {
  if (findings.size() < 2) return "";
  const std::string& path = findings.front().location.path;
  const auto has_path = [&](const Finding& finding) { return finding.location.path == path; };
  return std::ranges::all_of(findings, has_path) ? path : "";
}

}  // namespace opcompat
