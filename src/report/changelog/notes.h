#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "history/changelog.h"
#include "report/changelog/phrase.h"
#include "report/changelog/topics.h"

// The changes of one step, grouped and worded as release notes. No string is escaped.
namespace opcompat {

// Ops that changed in the same way.
struct Note {
  // What the ops have in common, printed before them. May be empty.
  Phrase label{};
  // An op, with its attr where that helps: "Cast.SrcT".
  std::vector<std::string> ops{};
  // What happened to the ops, printed after them. May be empty.
  Phrase text{};
  // The DT_ names that were added or removed.
  std::vector<std::string> dtypes{};
};

struct NoteGroup {
  // Null unless the notes are breaking changes.
  const ChangelogText* kind = nullptr;
  std::vector<Note> notes{};
};

struct NoteSection {
  const Topic* topic = nullptr;
  std::vector<NoteGroup> groups{};
};

// Every change is in exactly one section. A topic with no change gets no section.
std::vector<NoteSection> WriteNotes(const ChangelogStep& step);

// How notes and the grid name the type attr of a finding: "Add" for T, else "Cast.SrcT".
std::string TypeAttrLabel(const Finding& finding);

// Used in place of a DT_ name for a type attr that has no list of allowed values.
inline constexpr std::string_view kAnyDtype = "any dtype";

// The DT_ names that a finding adds or removes, or kAnyDtype; nothing for other findings.
std::vector<std::string> ChangedDtypes(const Finding& finding);

}  // namespace opcompat
