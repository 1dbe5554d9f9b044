#include "history/lite_history.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace opcompat {
namespace {

// Returns the versions that `one` certainly has and `other` certainly lacks.
std::vector<int> LiteVersionsOnlyIn(const Release& one, const Release& other, int code) {
  std::vector<int> versions = one.lite.VersionsOf(code).certain;
  std::erase_if(versions,
                [&](int version) { return other.lite.HasVersion(code, version) != Support::kNo; });
  return versions;
}

}  // namespace

LiteTimeline LiteTimelineOf(std::string_view op, const std::vector<const Release*>& releases) {
  LiteTimeline timeline;
  std::vector<std::string> known;
  for (const auto& [code, name] : LiteOpNames(releases)) {
    if (Lowercase(name) == Lowercase(op)) timeline = {.op = name, .code = code};
    known.push_back(name);
  }
  if (timeline.op.empty()) {
    throw Error("no release has the TFLite op '{}'{}", Printable(op), DidYouMean(op, known));
  }
  for (const Release* release : releases) {
    if (release->lite.Exists() != Support::kYes) continue;
    LiteSpan span{
        {release}, release->lite.VersionsOf(timeline.code), release->lite.measured.may_have_more};
    LiteSpan* last = timeline.spans.empty() ? nullptr : &timeline.spans.back();
    // A release file, whose label is its path, gets a span of its own.
    if (last != nullptr && last->versions == span.versions &&
        last->may_have_more == span.may_have_more && release->label.starts_with("tf:") &&
        last->releases.back()->label.starts_with("tf:")) {
      last->releases.push_back(release);
    } else {
      timeline.spans.push_back(std::move(span));
    }
  }
  return timeline;
}

std::vector<LiteChange> LiteChangesBetween(const Release& before, const Release& after,
                                           const std::vector<Release>& catalog) {
  std::vector<const Release*> releases{&before, &after};
  for (const Release& release : catalog) releases.push_back(&release);
  std::vector<LiteChange> changes;
  for (const auto& [code, name] : LiteOpNames(releases)) {
    LiteChange change{.op = name,
                      .is_new = before.lite.HasOp(code) == Support::kNo,
                      .added = LiteVersionsOnlyIn(after, before, code),
                      .removed = LiteVersionsOnlyIn(before, after, code)};
    if (!change.added.empty() || !change.removed.empty()) changes.push_back(std::move(change));
  }
  std::ranges::sort(changes, {}, &LiteChange::op);
  return changes;
}

}  // namespace opcompat
