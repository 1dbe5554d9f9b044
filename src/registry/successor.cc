#include "registry/successor.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <unordered_set>

#include "base/text.h"
#include "registry/op_def.h"

namespace opcompat {
namespace {

struct VersionedName {
  std::string_view stem;
  int version = 1;
};

// The "v" may be small, as in AdjustContrastv2.
VersionedName SplitVersion(std::string_view name) {
  const std::size_t mark = name.find_last_not_of("0123456789");
  int version = 0;
  if (mark == std::string_view::npos || mark == 0 || std::toupper(name[mark]) != 'V' ||
      std::from_chars(name.data() + mark + 1, name.data() + name.size(), version).ec !=
          std::errc()) {
    return {name, 1};
  }
  return {name.substr(0, mark), version};
}

std::map<int, const OpEntry*> FamilyOf(std::string_view stem, const Registry& registry) {
  std::map<int, const OpEntry*> family;
  if (const OpEntry* first = registry.Find(stem)) family[1] = first;
  for (const char* mark : {"v", "V"}) {
    const std::string prefix = std::string(stem) + mark;
    auto op = std::ranges::lower_bound(registry.ops(), prefix + "0", {}, &OpEntry::name);
    for (; op != registry.ops().end() && op->name() < prefix + ":"; ++op) {
      const VersionedName name = SplitVersion(op->name());
      if (name.stem == stem) family[name.version] = &*op;
    }
  }
  return family;
}

}  // namespace

const OpEntry* FindPredecessor(std::string_view name, const Registry& registry) {
  const VersionedName own = SplitVersion(name);
  if (own.version <= 1) return nullptr;
  const auto family = FamilyOf(own.stem, registry);
  const auto at = family.lower_bound(own.version);
  return at == family.begin() ? nullptr : std::prev(at)->second;
}

const OpEntry* FindNextVersion(std::string_view name, const Registry& registry) {
  const VersionedName own = SplitVersion(name);
  const auto family = FamilyOf(own.stem, registry);
  const auto next = family.upper_bound(own.version);
  return next == family.end() ? nullptr : next->second;
}

const OpEntry* FindNamedSuccessor(const OpEntry& op, const Registry& registry) {
  if (!op.named_successor.empty()) return registry.Find(op.named_successor);
  std::string words = op.def->deprecation().explanation();
  std::ranges::replace_if(
      words, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_' && c != '>'; }, ' ');
  // Many op names are ordinary words ("If", "All"), so the sentence has to point at the op, or
  // the op has to be of the same family.
  const std::unordered_set<std::string> pointers{"use", "by", "with", "to", "see", "prefer"};
  std::string previous;
  for (const std::string_view word : Split(words, ' ')) {
    if (word.empty()) continue;
    const OpEntry* named = word == op.name() ? nullptr : registry.Find(word);
    const bool is_kin = SplitVersion(word).stem == SplitVersion(op.name()).stem;
    if (named != nullptr && (is_kin || pointers.contains(previous))) return named;
    if (word != "the") previous = Lowercase(word);
  }
  return nullptr;
}

const OpEntry* FindSuccessor(const OpEntry& op, const Registry& registry) {
  if (const OpEntry* named = FindNamedSuccessor(op, registry)) return named;
  const OpEntry* next = FindNextVersion(op.name(), registry);
  // A later version can be given up for the earlier one, as PlaceholderV2 was.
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
