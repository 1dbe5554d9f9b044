#include "registry/successor.h"

#include <algorithm>
#include <cctype>
#include <unordered_set>

#include "base/text.h"
#include "registry/op_def.h"

namespace opcompat {

const OpEntry* FindPredecessor(std::string_view name, const Registry& registry) {
  const VersionedName own = SplitVersion(name);
  if (own.version <= 1) return nullptr;
  auto below = registry.versions().lower_bound(own);
  const bool is_same_family =
      below != registry.versions().begin() && (--below)->first.stem == own.stem;
  const OpEntry* versioned = is_same_family ? &registry.ops()[below->second] : nullptr;
  if (is_same_family && below->first.version >= 1) return versioned;
  const OpEntry* first = registry.Find(own.stem);
  return first != nullptr ? first : versioned;
}

const OpEntry* FindNextVersion(std::string_view name, const Registry& registry) {
  const VersionedName own = SplitVersion(name);
  if (const OpEntry* first = own.version < 1 ? registry.Find(own.stem) : nullptr) return first;
  const auto above = registry.versions().upper_bound(own);
  const bool is_same_family = above != registry.versions().end() && above->first.stem == own.stem;
  return is_same_family ? &registry.ops()[above->second] : nullptr;
}

const OpEntry* FindNamedSuccessor(const OpEntry& op, const Registry& registry) {
  if (!op.named_successor.empty()) return registry.Find(op.named_successor);
  std::string words = op.def->deprecation().explanation();
  std::ranges::replace_if(
      words, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_' && c != '>'; }, ' ');
  // Many op names are ordinary words ("If", "All"), so a word counts as the successor only if it
  // follows one of these words or belongs to the same family as `op`.
  const std::unordered_set<std::string> pointers{"use", "by", "with", "to", "see", "prefer"};
  std::string previous;
  for (const std::string_view word : Split(words, ' ')) {
    if (word.empty()) continue;
    const OpEntry* named = word == op.name() ? nullptr : registry.Find(word);
    const bool is_same_family = SplitVersion(word).stem == SplitVersion(op.name()).stem;
    if (named != nullptr && (is_same_family || pointers.contains(previous))) return named;
    if (word != "the") previous = Lowercase(word);
  }
  return nullptr;
}

const OpEntry* FindSuccessor(const OpEntry& op, const Registry& registry) {
  if (const OpEntry* named = FindNamedSuccessor(op, registry)) return named;
  const OpEntry* next = FindNextVersion(op.name(), registry);
  // A later version can be deprecated in favour of the earlier one, as PlaceholderV2 was.
  const bool points_back = next != nullptr && FindNamedSuccessor(*next, registry) != nullptr &&
                           FindNamedSuccessor(*next, registry)->name() == op.name();
  return points_back ? nullptr : next;
}

std::vector<std::string> AttrsMovedToInputs(const pb::OpDef& before, const pb::OpDef& after) {
  std::unordered_set<std::string_view> inputs;
  for (const pb::ArgDef& input : after.input_arg()) inputs.insert(input.name());
  const AttrIndex kept(after);
  std::vector<std::string> moved;
  for (const pb::AttrDef& attr : before.attr()) {
    if (inputs.contains(attr.name()) && kept.Find(attr.name()) == nullptr)
      moved.push_back(attr.name());
  }
  return moved;
}

}  // namespace opcompat
