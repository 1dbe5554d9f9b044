#include "coverage/list_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "coverage/coverage_rules.h"
#include "registry/successor.h"

namespace opcompat {

const Rule kListUnknownOp{
    .id = "list-unknown-op",
    .severity = Severity::kError,
    .why =
        "A listed name is neither an op nor a known name for one, so the list claims support that "
        "no "
        "graph can use.",
    .example = "The list has Sofmax.",
    .fix = "Correct the name, or map it to its ops under [coverage.names] in opcompat.toml.",
};

const Rule kListDuplicated{
    .id = "list-duplicated",
    .severity = Severity::kError,
    .why = "A name is listed twice. Code that is generated from the list defines it twice.",
    .example = "MatMul is both among the built-in ops and among the custom ones.",
    .fix = "Remove one of the entries.",
};

const Rule kListUnsorted{
    .id = "list-unsorted",
    .severity = Severity::kWarning,
    .why =
        "An entry is out of alphabetical order, ignoring case, within its section. It is then "
        "easily "
        "overlooked and added again.",
    .example = "Cos stands before Conv2D.",
    .fix = "Move the entry.",
};

const Rule kListOpDeprecated{
    .id = "list-op-deprecated",
    .severity = Severity::kWarning,
    .why = "A listed op is deprecated, so new graphs do not have it.",
    .example = "The list has TopK, which TopKV2 replaced.",
    .fix = "Support the op that replaces it.",
};

const Rule kListOpSucceeded{
    .id = "list-op-succeeded",
    .severity = Severity::kInfo,
    .why = "A listed op has a later version that is not listed. Newer graphs may use that one.",
    .example = "The list has BatchMatMulV2, and not BatchMatMulV3.",
    .fix = "Support the later version too.",
};

namespace {

using ListEntries = std::vector<const NameList::Entry*>;

// Returns the longest sorted subsequence. The other entries are the fewest that must move to sort
// the list.
ListEntries LongestSortedRun(const ListEntries& entries) {
  std::vector<std::string> keys;
  for (const NameList::Entry* entry : entries) keys.push_back(Lowercase(entry->name));
  // `ends[n]` is the index of the smallest entry that ends a sorted subsequence of length n + 1.
  std::vector<int> ends, previous(entries.size());
  for (int index = 0; index < static_cast<int>(entries.size()); ++index) {
    const auto place = std::ranges::upper_bound(
        ends, keys[index], {}, [&](int end) -> const std::string& { return keys[end]; });
    previous[index] = place == ends.begin() ? -1 : place[-1];
    if (place == ends.end()) {
      ends.push_back(index);
    } else {
      *place = index;
    }
  }
  ListEntries run;
  for (int index = ends.empty() ? -1 : ends.back(); index >= 0; index = previous[index])
    run.push_back(entries[index]);
  std::ranges::reverse(run);
  return run;
}

class ListChecker {
 public:
  ListChecker(const NameList& list, const Registry& registry, const NameTable& table)
      : list_(list), registry_(registry), table_(table), known_names_(registry.Names()) {
    for (const auto& [name, ops] : table) known_names_.push_back(name);
    for (const NameList::Section& section : list.sections) {
      for (const NameList::Entry& entry : section.entries) {
        if (entry.support == NameList::Support::kNone) continue;
        for (std::string& op : OpsNamedBy(entry.name, table)) listed_ops_.insert(std::move(op));
      }
    }
  }

  // A duplicate or unknown entry is not also reported as unsorted.
  Findings Run() {
    // A table may list an op again for other versions, or among its extras.
    std::map<std::array<std::string, 3>, int> first_lines;
    for (const NameList::Section& section : list_.sections) {
      ListEntries sound;
      for (const NameList::Entry& entry : section.entries) {
        if (entry.support == NameList::Support::kNone) continue;
        const auto [first, is_new] = first_lines.try_emplace(
            {entry.name, entry.versions, section.is_extra ? section.title : ""}, entry.line);
        if (!is_new) {
          Add(kListDuplicated, entry, fmt::format("is listed on line {} already", first->second));
        } else if (CheckOps(entry)) {
          sound.push_back(&entry);
        }
      }
      CheckOrder(sound);
    }
    std::ranges::stable_sort(findings_, {},
                             [](const Finding& finding) { return finding.location.line; });
    return std::move(findings_);
  }

 private:
  void Add(const Rule& rule, const NameList::Entry& entry, std::string message) {
    findings_.push_back(
        MakeFinding(rule, entry.name, "", std::move(message), {list_.path, entry.line}));
  }

  // Checks the ops that the entry maps to. Returns false if it maps to ops and none of them exists.
  bool CheckOps(const NameList::Entry& entry) {
    const std::vector<std::string> names = OpsNamedBy(entry.name, table_);
    bool is_known = names.empty();
    for (const std::string& name : names) {
      const OpEntry* op = registry_.Find(name);
      if (op != nullptr) CheckAge(entry, *op);
      is_known = is_known || op != nullptr;
    }
    if (is_known) return true;
    constexpr int kMostSuggestions = 100;
    if (names != std::vector{entry.name}) {
      Add(kListUnknownOp, entry,
          fmt::format("stands for {}, which {} does not have", JoinWithAnd(names),
                      registry_.label()));
    } else {
      const bool suggests = !table_.contains(entry.name) && ++suggestions_ <= kMostSuggestions;
      Add(kListUnknownOp, entry,
          fmt::format("matches no op of {}{}", registry_.label(),
                      suggests ? DidYouMean(entry.name, known_names_) : ""));
    }
    return false;
  }

  void CheckAge(const NameList::Entry& entry, const OpEntry& op) {
    const OpEntry* successor = FindSuccessor(op, registry_);
    const std::string subject =
        op.name() == entry.name ? "" : fmt::format("stands for {}, which ", op.name());
    if (op.def->has_deprecation()) {
      Add(kListOpDeprecated, entry,
          fmt::format("{}is deprecated since GraphDef version {}{}", subject,
                      op.def->deprecation().version(),
                      successor == nullptr ? "" : "; its successor is " + successor->name()));
    } else if (successor != nullptr && !listed_ops_.contains(successor->name())) {
      Add(kListOpSucceeded, entry,
          fmt::format("{}has the successor {}, which is not listed", subject, successor->name()));
    } else {
      return;
    }
    if (successor != nullptr) findings_.back().values = {successor->name()};
  }

  void CheckOrder(const ListEntries& entries) {
    const ListEntries sorted = LongestSortedRun(entries);
    const std::set<const NameList::Entry*> in_place(sorted.begin(), sorted.end());
    const auto key = [](const NameList::Entry* entry) { return Lowercase(entry->name); };
    for (const NameList::Entry* entry : entries) {
      if (in_place.contains(entry)) continue;
      const auto next = std::ranges::upper_bound(sorted, key(entry), {}, key);
      const bool is_first = next == sorted.begin();
      const NameList::Entry& neighbour = is_first ? **next : *next[-1];
      Add(kListUnsorted, *entry,
          fmt::format("is out of order: it belongs {} {} (line {})", is_first ? "before" : "after",
                      neighbour.name, neighbour.line));
    }
  }

  const NameList& list_;
  const Registry& registry_;
  const NameTable& table_;
  std::vector<std::string> known_names_;
  std::set<std::string> listed_ops_;
  int suggestions_ = 0;
  Findings findings_;
};

}  // namespace

Findings CheckNameList(const NameList& list, const Registry& registry, const NameTable& table,
                       const OpFilter& filter) {
  Findings findings = ListChecker(list, registry, table).Run();
  const auto is_selected = [&](const std::string& name) { return filter.SelectsOp(name); };
  std::erase_if(findings, [&](const Finding& finding) {
    return !is_selected(finding.op) &&
           std::ranges::none_of(OpsNamedBy(finding.op, table), is_selected);
  });
  return findings;
}

}  // namespace opcompat
