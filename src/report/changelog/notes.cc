#include "report/changelog/notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "base/text.h"
#include "compat/rules.h"
#include "registry/op_def.h"
#include "report/dtype_grid.h"

namespace opcompat {
namespace {

using ChangeRefs = std::vector<const Change*>;

Phrase WithSuccessor(Phrase phrase, std::string_view lead_in, const Change& change) {
  if (!change.successor.empty()) phrase.Words(lead_in).Code(change.successor);
  return phrase;
}

Phrase DescribeSuccessor(const Change& change) {
  const std::string& op = change.finding.op;
  const std::string& predecessor = change.finding.values.at(0);
  // There is no need to say that FooV3 succeeds FooV2.
  const std::size_t last_letter = op.find_last_not_of("0123456789");
  const bool has_same_stem =
      last_letter + 1 < op.size() && predecessor.starts_with(op.substr(0, last_letter));
  if (has_same_stem && change.moves.empty()) return Phrase().Words("new version of an existing op");
  return Phrase()
      .Words("succeeds ")
      .Code(predecessor)
      .Words(change.moves.empty() ? "" : "; " + change.moves);
}

// Describes a change without repeating what its section's heading says.
Phrase DescribeChange(const Change& change) {
  const Finding& finding = change.finding;
  const Rule* rule = finding.rule;
  if (rule == &kOpAdded) return {};
  if (rule == &kOpRemoved) return WithSuccessor({}, "use ", change);
  if (rule == &kOpSucceeded) return DescribeSuccessor(change);
  if (rule == &kAttrAdded)
    return Phrase().Code(DescribeAttr(*FindAttr(*change.op, finding.subject)));
  if (rule == &kDeprecationAdded) {
    return WithSuccessor(Phrase().Words(fmt::format("deprecated from GraphDef version {}",
                                                    change.op->deprecation().version())),
                         "; use ", change);
  }
  if (rule == &kDtypeRemoved && !finding.values.empty()) {
    std::vector<std::string> labels(finding.values.size());
    std::ranges::transform(finding.values, labels.begin(), DtypeLabel);
    return Phrase().Code(finding.subject).Words(" no longer allows " + JoinWithAnd(labels));
  }
  const Phrase message = Phrase().Words(finding.message);
  return rule == &kDeprecationVersionChanged ? WithSuccessor(message, "; use ", change) : message;
}

std::vector<Note> JoinNotesOfSameOps(std::vector<Note> notes) {
  std::vector<Note> joined;
  std::map<std::vector<std::string>, std::size_t> positions;
  for (Note& note : notes) {
    const auto [slot, is_first] = positions.try_emplace(note.ops, joined.size());
    if (is_first) {
      joined.push_back(std::move(note));
      continue;
    }
    Note& first = joined[slot->second];
    first.text.Words("; ").Append(note.text);
    first.dtypes.insert(first.dtypes.end(), note.dtypes.begin(), note.dtypes.end());
  }
  return joined;
}

// Puts the description first in a note with many ops, since it is easy to miss after a long list.
std::vector<Note> LeadLongNotesWithWords(std::vector<Note> notes) {
  constexpr std::size_t kMostOpsBeforeWords = 6;
  for (Note& note : notes) {
    if (note.ops.size() > kMostOpsBeforeWords) std::swap(note.label, note.text);
  }
  return notes;
}

// Returns one note for each distinct description, in the order of their first ops. The note with an
// empty description comes first.
std::vector<Note> NotesByWording(const ChangeRefs& changes) {
  std::vector<Note> notes;
  std::map<Phrase, std::size_t> positions;
  for (const Change* change : changes) {
    const auto [slot, is_first] = positions.try_emplace(DescribeChange(*change), notes.size());
    if (is_first) notes.push_back({.text = slot->first, .dtypes = ChangedDtypes(change->finding)});
    notes[slot->second].ops.push_back(change->finding.op);
  }
  std::stable_partition(notes.begin(), notes.end(),
                        [](const Note& note) { return note.text.empty(); });
  return JoinNotesOfSameOps(std::move(notes));
}

// Returns one note for each dtype, starting with the dtype that the most ops gained. Dtypes that
// were added to the same ops share a note.
std::vector<Note> NotesByDtype(const ChangeRefs& changes) {
  std::map<std::string, std::vector<std::string>> ops_by_dtype;
  for (const Change* change : changes) {
    for (const std::string& dtype : ChangedDtypes(change->finding)) {
      ops_by_dtype[dtype].push_back(TypeAttrLabel(change->finding));
    }
  }
  std::map<std::vector<std::string>, std::vector<std::string>> dtypes_by_ops;
  for (const auto& [dtype, ops] : ops_by_dtype) dtypes_by_ops[ops].push_back(dtype);
  std::vector<Note> notes;
  for (const auto& [ops, dtypes] : dtypes_by_ops) {
    std::vector<std::string> labels(dtypes.size());
    std::ranges::transform(dtypes, labels.begin(), DtypeLabel);
    notes.push_back({.label = Phrase().Words(Join(labels, ", ")), .ops = ops, .dtypes = dtypes});
  }
  std::ranges::stable_sort(notes, std::greater(), [](const Note& note) { return note.ops.size(); });
  return notes;
}

std::vector<NoteGroup> GroupsOf(const Topic& topic, const ChangeRefs& changes) {
  if (&topic == &kNewDtypesTopic) return {{nullptr, NotesByDtype(changes)}};
  if (&topic == &kCosmeticTopic) return {{nullptr, NotesByWording(changes)}};
  if (&topic != &kBreakingTopic)
    return {{nullptr, LeadLongNotesWithWords(NotesByWording(changes))}};
  // Several rules can share a heading. Headings come in the order of the rules.
  std::map<std::string_view, ChangeRefs> by_heading;
  for (const Change* change : changes) {
    by_heading[change->finding.rule->changelog.heading].push_back(change);
  }
  std::vector<NoteGroup> groups;
  for (const Rule* rule : CompatRules()) {
    if (const auto found = by_heading.extract(rule->changelog.heading)) {
      groups.push_back({&rule->changelog, LeadLongNotesWithWords(NotesByWording(found.mapped()))});
    }
  }
  return groups;
}

// Returns one note for the ops that changed in each way, with losses first and then new ops.
std::vector<Note> NotesOnLiteOps(const std::vector<LiteChange>& changes) {
  std::map<std::pair<int, std::string>, std::vector<std::string>> ops_by_words;
  for (const LiteChange& change : changes) {
    if (!change.removed.empty()) {
      ops_by_words[{0, "no longer takes " + DescribeLiteVersions(change.removed)}].push_back(
          change.op);
    }
    if (change.added.empty()) continue;
    const std::string versions = DescribeLiteVersions(change.added);
    ops_by_words[change.is_new ? std::pair(1, "new, with " + versions)
                               : std::pair(1 + change.added.front(), "adds " + versions)]
        .push_back(change.op);
  }
  std::vector<Note> notes;
  notes.reserve(ops_by_words.size());
  for (const auto& [words, ops] : ops_by_words) {
    notes.push_back({.ops = ops, .text = Phrase().Words(words.second)});
  }
  return LeadLongNotesWithWords(std::move(notes));
}

}  // namespace

std::vector<NoteSection> WriteNotes(const ChangelogStep& step) {
  std::map<const Topic*, ChangeRefs> by_topic;
  for (const Change& change : step.changes) by_topic[&TopicOf(change.finding)].push_back(&change);
  std::vector<NoteSection> sections;
  for (const Topic* topic : kTopics) {
    if (by_topic.contains(topic)) sections.push_back({topic, GroupsOf(*topic, by_topic[topic])});
  }
  if (!step.lite_changes.empty()) {
    sections.push_back({&kLiteTopic, {{nullptr, NotesOnLiteOps(step.lite_changes)}}});
  }
  return sections;
}

std::string TypeAttrLabel(const Finding& finding) {
  return finding.subject == "T" ? finding.op : finding.op + "." + finding.subject;
}

std::vector<std::string> ChangedDtypes(const Finding& finding) {
  if (finding.rule != &kDtypeAdded && finding.rule != &kDtypeRemoved) return {};
  return finding.values.empty() ? std::vector{std::string(kAnyDtype)} : finding.values;
}

}  // namespace opcompat
