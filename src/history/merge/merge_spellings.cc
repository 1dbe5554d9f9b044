#include "history/merge/merge_spellings.h"

#include <utility>

#include "base/text.h"
#include "pbtxt/text_writer.h"

namespace opcompat {

std::string MergeComments(const Versions<std::string>& comments) {
  if (const std::string* changed = PickChanged(comments)) return *changed;
  // A byte-order mark is valid only at the very start.
  constexpr std::string_view kMark = "\xef\xbb\xbf";
  const auto has_mark =
      MapVersions(comments, [&](const std::string& text) { return text.starts_with(kMark); });
  std::string merged(*PickChanged(has_mark) ? kMark : "");
  const NameVersions lines = MapVersions(comments, [&](std::string_view text) {
    const std::vector<std::string_view> pieces =
        Split(text.substr(text.starts_with(kMark) ? kMark.size() : 0), '\n');
    return std::vector<std::string>(pieces.begin(), pieces.end());
  });
  for (const std::string& line : MergeItems(lines)) merged += line + "\n";
  return merged;
}

WrittenEntry MergeSpellings(const WrittenEntry* base, const WrittenEntry& ours,
                            const WrittenEntry& theirs) {
  // The definition tells binary entries apart, which have no text.
  const auto key = [](const WrittenEntry* entry) {
    return entry != nullptr ? entry->text + ComparableBytes(*entry->entry.def) : "";
  };
  const Versions<const WrittenEntry*> versions{base, &ours, &theirs};
  const Versions<std::string> keys = MapVersions(versions, key);
  const WrittenEntry* const* changed = PickChanged(keys, versions);
  const bool is_ours_longer =
      std::pair(keys.ours.size(), keys.ours) > std::pair(keys.theirs.size(), keys.theirs);
  WrittenEntry merged = changed != nullptr ? **changed : (is_ours_longer ? ours : theirs);
  merged.comments =
      MergeComments({base != nullptr ? base->comments : "", ours.comments, theirs.comments});
  return merged;
}

}  // namespace opcompat
