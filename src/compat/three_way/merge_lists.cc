#include "compat/three_way/merge_lists.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

namespace opcompat {
namespace {

std::vector<std::string> NamesAmong(std::vector<std::string> names,
                                    const std::set<std::string>& wanted) {
  std::erase_if(names, [&](const std::string& name) { return !wanted.contains(name); });
  return names;
}

std::set<std::string> SetOfNames(const std::vector<std::string>& names) {
  return {names.begin(), names.end()};
}

// Whether our order decides where the two sides order their common names differently.
bool DoesOurOrderLead(const NameVersions& lists) {
  const std::set<std::string> common = SetOfNames(
      NamesAmong(NamesAmong(lists.base, SetOfNames(lists.ours)), SetOfNames(lists.theirs)));
  const std::vector<std::string> old_order = NamesAmong(lists.base, common);
  const bool we_reordered = NamesAmong(lists.ours, common) != old_order;
  const bool they_reordered = NamesAmong(lists.theirs, common) != old_order;
  return we_reordered != they_reordered ? we_reordered : lists.ours < lists.theirs;
}

// Makes repeats distinct, by appending a colon and how often the item came before.
std::vector<std::string> NumberRepeats(std::vector<std::string> items) {
  std::map<std::string, int> seen;
  for (std::string& item : items) item += ":" + std::to_string(seen[item]++);
  return items;
}

}  // namespace

std::vector<std::string> MergeOrder(const NameVersions& lists, const std::set<std::string>& kept) {
  std::vector<std::string> leader = NamesAmong(lists.ours, kept);
  std::vector<std::string> follower = NamesAmong(lists.theirs, kept);
  if (!DoesOurOrderLead(lists)) leader.swap(follower);
  const std::set<std::string> of_leader = SetOfNames(leader), of_follower = SetOfNames(follower);

  std::vector<std::string> merged;
  std::set<std::string> placed;
  auto lead = leader.begin(), follow = follower.begin();
  while (true) {
    while (lead != leader.end() && placed.contains(*lead)) ++lead;
    while (follow != follower.end() && placed.contains(*follow)) ++follow;
    if (lead == leader.end() && follow == follower.end()) return merged;
    const bool follower_adds = follow != follower.end() && !of_leader.contains(*follow);
    const bool takes_follower =
        lead == leader.end() || (follower_adds && (of_follower.contains(*lead) || *follow < *lead));
    placed.insert(merged.emplace_back(takes_follower ? *follow : *lead));
  }
}

std::vector<std::string> MergeItems(const NameVersions& lists) {
  const NameVersions numbered = MapVersions(lists, NumberRepeats);
  const Versions<std::set<std::string>> sets = MapVersions(numbered, SetOfNames);
  std::set<std::string> kept = sets.ours;
  kept.insert(sets.theirs.begin(), sets.theirs.end());
  for (const std::string& item : sets.base) {
    if (!sets.ours.contains(item) || !sets.theirs.contains(item)) kept.erase(item);
  }
  std::vector<std::string> merged = MergeOrder(numbered, kept);
  for (std::string& item : merged) item.erase(item.rfind(':'));
  return merged;
}

}  // namespace opcompat
