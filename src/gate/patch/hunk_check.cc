#include "gate/patch/hunk_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/text.h"
#include "compat/compare_registries.h"
#include "compat/rules.h"
#include "gate/new_entries.h"
#include "gate/patch/hunk_blocks.h"
#include "source/project_files.h"

namespace opcompat {

constexpr Rule kHistoryEntryAdded{
    .id = "history-entry-added",
    .severity = Severity::kInfo,
    .why =
        "The hunks show a new history entry, but not whether the op has earlier ones, so the "
        "entry was not judged.",
    .example = "A patch alone, whose context lines do not name the entry before the new one",
    .fix = "Run the check where the patched files are, or pass them with --ops and --history.",
};

RuleList HunkRules() {
  static constexpr std::array kRules{&kHistoryEntryAdded};
  return kRules;
}

namespace {

// What the hunks of the ops, or of the history, show.
struct ShownOps {
  std::vector<OpEntry> before, after;
  // Ops whose first entry is visible, which is known because another op or the start of the file
  // comes just before it.
  std::set<std::string> first_shown;
  // Ops that start in a hunk and go on below it.
  std::set<std::string> cut_off;
  std::set<std::string> unclear_files;
  std::size_t unclear_hunks = 0;
};

bool MayRegisterOps(const FilePatch& file) {
  const auto mentions = [](const std::string& line) {
    return line.find("REGISTER_OP") != std::string::npos;
  };
  return std::ranges::any_of(file.hunks, [&](const Hunk& hunk) {
    return std::ranges::any_of(hunk.before.lines, mentions) ||
           std::ranges::any_of(hunk.after.lines, mentions);
  });
}

// Whether the part is a submodule, or a whole folder that the patch names without its contents.
bool MayHideOps(const FilePatch& file) {
  return file.is_submodule() || (file.omission == FilePatch::Omission::kOnlyOnOneSide &&
                                 FileNameOf(file.path()).find('.') == std::string::npos);
}

void Gather(const FilePatch& file, const OpListReader& reader, ShownOps& shown) {
  const std::string& path = file.path();
  if (file.omission != FilePatch::Omission::kNone || file.is_link ||
      file.move != FilePatch::Move::kNone)
    shown.unclear_files.insert(path);
  for (const Hunk& hunk : file.hunks) {
    const std::optional<HunkBlocks> before = SplitIntoBlocks(hunk.before, path, reader);
    const std::optional<HunkBlocks> after = SplitIntoBlocks(hunk.after, path, reader);
    if (!before || !after || !std::ranges::equal(before->head, after->head) ||
        !std::ranges::equal(before->tail, after->tail)) {
      shown.unclear_files.insert(path);
      ++shown.unclear_hunks;
      continue;
    }
    shown.before.insert(shown.before.end(), before->whole.begin(), before->whole.end());
    shown.after.insert(shown.after.end(), after->whole.begin(), after->whole.end());
    shown.cut_off.insert(after->tail_name);
    for (std::size_t index = 0; index < after->whole.size(); ++index) {
      const std::string& name = after->whole[index].name();
      if (index == 0 ? after->starts_file : after->whole[index - 1].name() != name) {
        shown.first_shown.insert(name);
      }
    }
  }
}

// An op that seems added or removed may only have moved to or from a hunk that could not be parsed.
Findings JudgeOps(const ShownOps& ops) {
  Findings findings = DiffRegistries(Registry("", ops.before), Registry("", ops.after));
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.rule == &kOpRemoved && ops.unclear_hunks > 0;
  });
  for (Finding& finding : findings) {
    if (finding.rule != &kOpAdded || !ops.cut_off.contains(finding.op)) continue;
    finding = MakeFinding(kOpDuplicated, finding.op, "", "the op is defined more than once",
                          finding.location);
  }
  return findings;
}

// Adds the history's findings that `findings` lacks. Returns the ops whose new entries could not be
// judged.
std::set<std::string> JudgeHistory(const ShownOps& history, Findings& findings) {
  std::set<std::string> new_ops;
  std::set<std::tuple<const Rule*, std::string, std::string>> known;
  for (const Finding& finding : findings) {
    known.emplace(finding.rule, finding.op, finding.subject);
    if (finding.rule == &kOpAdded || finding.rule == &kOpSucceeded) new_ops.insert(finding.op);
  }
  const History before("", history.before);
  const History after(history.before.empty() ? "" : history.before.front().location.path,
                      history.after);
  std::set<std::string> unjudged;
  for (const auto& [name, entries] : after.ops()) {
    const bool is_whole = new_ops.contains(name) ||
                          (history.first_shown.contains(name) && !history.cut_off.contains(name));
    if (!is_whole && entries.size() > before.Find(name).size()) unjudged.insert(name);
  }
  for (Finding& finding : JudgeNewEntries(before, after)) {
    const bool says_new = finding.rule == &kOpAdded || finding.rule == &kOpSucceeded;
    if (known.contains({finding.rule, finding.op, finding.subject}) ||
        (says_new && new_ops.contains(finding.op)))
      continue;
    if (finding.rule == &kHistoryRewritten) {
      if (history.unclear_hunks > 0) continue;
      finding.message = "a past history entry was changed or deleted";
    } else if (says_new && unjudged.contains(finding.op)) {
      finding = MakeFinding(kHistoryEntryAdded, finding.op, "", "a new history entry, not judged",
                            finding.location);
      finding.backward = finding.forward = false;
    }
    findings.push_back(std::move(finding));
  }
  return unjudged;
}

}  // namespace

bool IsOpListPatch(const FilePatch& file) {
  return IsNamedLikeOpList(file.old_path) || IsNamedLikeOpList(file.new_path);
}

GateResult CheckHunks(const std::vector<FilePatch>& patch, const std::string& label,
                      const OpListReader& reader) {
  ShownOps ops;
  ShownOps history;
  std::vector<std::string> doubts;
  std::set<std::string> seen;
  std::set<std::string> repeated;
  for (const FilePatch& file : patch)
    (seen.insert(file.path()).second ? seen : repeated).insert(file.path());
  for (const FilePatch& file : patch) {
    const std::string& path = file.path();
    if (!IsOpListPatch(file)) {
      if (MayRegisterOps(file))
        doubts.push_back(path + " registers ops, which its hunks alone cannot show");
      if (MayHideOps(file)) doubts.push_back("it does not show what changes in " + path);
    } else if (repeated.contains(file.path())) {
      // One commit's hunks may undo another's.
      ops.unclear_files.insert(path);
    } else {
      Gather(file, reader, IsNamedLikeHistory(file.path()) ? history : ops);
    }
  }

  GateResult result{.title = fmt::format(
                        "Checked the hunks of {} alone, without the files that it changes.", label),
                    .findings = JudgeOps(ops)};
  const std::set<std::string> unjudged = JudgeHistory(history, result.findings);
  SortByOp(result.findings);
  ops.unclear_files.merge(history.unclear_files);
  for (const std::string& path : ops.unclear_files)
    doubts.push_back("the hunks of " + path + " change ops that they do not show whole");
  if (!unjudged.empty()) {
    doubts.push_back("the hunks do not show whether there are earlier history entries for " +
                     (unjudged.size() > 5 ? Count(unjudged.size(), "op")
                                          : JoinWithAnd({unjudged.begin(), unjudged.end()})));
  }
  if (std::ranges::none_of(patch, IsOpListPatch))
    doubts.emplace_back("none of its files is named like a list of ops or a history");
  if (!doubts.empty()) {
    result.doubt = fmt::format(
        "cannot judge {} without the files that it changes: {}. Run this in a checkout, patched or "
        "not, or pass --ops and --history",
        label, Join(doubts, "; "));
  }
  return result;
}

}  // namespace opcompat
