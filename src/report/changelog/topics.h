#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "history/changelog.h"

// Where a change goes in release notes, and what its readers should do about it.
namespace opcompat {

struct Topic {
  // For JSON and the page's filters.
  std::string_view id;
  std::string_view heading;
  // The singular and plural nouns for a count, such as "new op" and "new ops".
  std::string_view one, many;
  // One of the tone classes of page.css.
  std::string_view tone;
};

inline constexpr Topic kBreakingTopic{"breaking", "Breaking changes", "breaking change",
                                      "breaking changes", "bad"};
inline constexpr Topic kBehaviourTopic{"behaviour", "Changes in behaviour", "change in behaviour",
                                       "changes in behaviour", "warn"};
inline constexpr Topic kDeprecationTopic{"deprecations", "Deprecations", "deprecation change",
                                         "deprecation changes", "warn"};
inline constexpr Topic kNewOpsTopic{"ops", "New ops", "new op", "new ops", "good"};
inline constexpr Topic kNewDtypesTopic{"dtypes", "New dtypes", "op with new dtypes",
                                       "ops with new dtypes", "good"};
inline constexpr Topic kNewAttrsTopic{"attrs", "New attrs", "new attr", "new attrs", "note"};
inline constexpr Topic kOtherTopic{"other", "Other compatible changes", "other change",
                                   "other changes", "note"};
inline constexpr Topic kCosmeticTopic{"cosmetic", "Cosmetic", "cosmetic change", "cosmetic changes",
                                      "muted"};

// The topic of ChangelogStep::lite_changes, which are no findings. It comes last.
inline constexpr Topic kLiteTopic{"tflite", "TFLite op versions", "change to a TFLite op",
                                  "changes to TFLite ops", "note"};

// In the order of ChangelogTopic, which is the order of the notes.
inline constexpr std::array kTopics{&kBreakingTopic, &kBehaviourTopic, &kDeprecationTopic,
                                    &kNewOpsTopic,   &kNewDtypesTopic, &kNewAttrsTopic,
                                    &kOtherTopic,    &kCosmeticTopic};

const Topic& TopicOf(const Finding& finding);

struct TopicCount {
  const Topic* topic = nullptr;
  std::size_t count = 0;

  std::string_view Noun() const { return count == 1 ? topic->one : topic->many; }
};

// The topics that have any change, in order.
std::vector<TopicCount> CountTopics(const Changelog& changelog);

inline constexpr std::string_view kNothingChanged = "No signature changed.";

// "2 breaking changes and 1 new op.", or a sentence that says that nothing changed.
std::string Summarize(const Changelog& changelog);

}  // namespace opcompat
