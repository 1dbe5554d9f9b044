#include "gate/outranked_history.h"

#include <array>
#include <set>
#include <utility>

#include "base/name_list.h"
#include "base/text.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

constexpr Rule kHistoryOutranked{
    .id = "history-outranked",
    .severity = Severity::kWarning,
    .why =
        "Of several histories, the one with the highest version is used. That one lacks ops "
        "which an older one records, so it may have been cut short.",
    .example = "ops_history_v2/ has no file for Foo, and ops_history.v1.pbtxt has entries for it",
    .fix =
        "Copy the missing entries into the newer history. If it leaves them out on purpose, name "
        "it as 'history' in opcompat.toml.",
};

std::vector<std::string> HistoriesOutrankedBy(const FileTree& tree, const std::string& live) {
  const std::string folder = ParentOf(live);
  std::vector<std::string> others =
      HistoriesIn(tree, FileNameOf(folder) == "compat" ? ParentOf(folder) : folder);
  std::erase_if(others, [&](const std::string& path) {
    return NormalPath(path) == NormalPath(live) || IsEmptyHistoryFolder(tree, path);
  });
  return others;
}

// A stale history that cannot be read counts as empty, so the note lists it as not used.
History ReadStaleHistory(const Sources& sources, const FileTree& tree,
                         const std::string& path) try {
  return sources.LoadHistory(tree, path);
} catch (const Error&) {
  return {};
}

void Extend(ProjectState& state, std::vector<OpEntry> borrowed) {
  for (const auto& [name, entries] : state.history->ops())
    borrowed.insert(borrowed.end(), entries.begin(), entries.end());
  History extended(state.history->label(), std::move(borrowed));
  if (!state.recorded_history) state.recorded_history = std::move(state.history);
  state.history = std::move(extended);
}

}  // namespace

RuleList OutrankedHistoryRules() {
  static constexpr std::array kRules{&kHistoryOutranked};
  return kRules;
}

void OutrankedHistories::AddTo(GateResult& result) const {
  Append(result.findings, findings);
  if (!note.empty()) result.notes.push_back(note);
}

OutrankedHistories BorrowOutrankedEntries(const Sources& sources, const FileTree& tree,
                                          ProjectState& state) {
  if (!state.history || !state.ops || !state.files.history || state.files.is_history_named)
    return {};
  const std::vector<std::string> others = HistoriesOutrankedBy(tree, *state.files.history);
  if (others.empty()) return {};
  std::set<std::string> lacking;
  for (const OpEntry& op : state.ops->ops()) {
    if (state.history->Find(op.name()).empty()) lacking.insert(op.name());
  }

  OutrankedHistories outranked;
  std::vector<OpEntry> borrowed;
  std::vector<std::string> unused;
  for (const std::string& path : others) {
    const History other = lacking.empty() ? History() : ReadStaleHistory(sources, tree, path);
    std::vector<std::string> names;
    for (const auto& [name, entries] : other.ops()) {
      if (lacking.erase(name) == 0) continue;
      names.push_back(name);
      borrowed.insert(borrowed.end(), entries.begin(), entries.end());
    }
    if (names.empty()) {
      unused.push_back(tree.Label(path));
      continue;
    }
    Finding& finding = outranked.findings.emplace_back(
        MakeFinding(kHistoryOutranked, "", "",
                    fmt::format("{} lacks {} of {}, which was used instead", state.history->label(),
                                Count(names.size(), "op"), other.label()),
                    other.Find(names.front()).front().location));
    finding.details = {{"ops", JoinFirstFew(names, 6)}};
  }
  if (!unused.empty()) {
    outranked.note = fmt::format("Not used, since {} is the newer history: {}.",
                                 state.history->label(), JoinWithAnd(unused));
  }
  if (!borrowed.empty()) Extend(state, std::move(borrowed));
  return outranked;
}

}  // namespace opcompat
