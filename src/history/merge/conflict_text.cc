#include "history/merge/conflict_text.h"

#include <optional>
#include <vector>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

namespace opcompat {
namespace {

std::optional<ConflictPart> PartStartedBy(std::string_view line) {
  if (line.starts_with("<<<<<<<")) return ConflictPart::kOurs;
  if (line.starts_with("|||||||")) return ConflictPart::kAncestor;
  if (line.starts_with("=======")) return ConflictPart::kTheirs;
  if (line.starts_with(">>>>>>>")) return ConflictPart::kOutside;
  return std::nullopt;
}

bool MayFollow(ConflictPart next, ConflictPart part) {
  using enum ConflictPart;
  if (next == kOurs) return part == kOutside;
  if (next == kOutside) return part == kTheirs;
  return part == kOurs || (next == kTheirs && part == kAncestor);
}

}  // namespace

bool HasConflictMarkers(std::string_view text) {
  return text.starts_with("<<<<<<<") || text.find("\n<<<<<<<") != std::string_view::npos;
}

std::string TextOfSide(std::string_view text, ConflictPart side) {
  std::vector<std::string_view> lines = Split(text, '\n');
  std::vector<std::size_t> of_other_side;
  ConflictPart part = ConflictPart::kOutside;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::optional<ConflictPart> next = PartStartedBy(lines[index]);
    if (!next) {
      if (part != ConflictPart::kOutside && part != side) of_other_side.push_back(index);
      continue;
    }
    lines[index] = {};
    if (next == ConflictPart::kOutside && part == ConflictPart::kTheirs) {
      for (const std::size_t other : of_other_side) lines[other] = {};
    }
    if (next == ConflictPart::kOutside || next == ConflictPart::kOurs) of_other_side.clear();
    if (part != ConflictPart::kOutside || next == ConflictPart::kOurs) part = *next;
  }
  return Join({lines.begin(), lines.end()}, "\n") + "\n";
}

Versions<std::string> VersionsInConflictedText(std::string_view bytes, const std::string& path) {
  using enum ConflictPart;
  const std::string_view text = AsText(bytes, path);
  const std::string mark(bytes.substr(0, bytes.size() - text.size()));
  Versions<std::string> versions{mark, mark, mark};
  ConflictPart part = kOutside;
  bool shows_ancestors = true;
  std::size_t start = 0;
  for (const std::string_view line : Split(text, '\n')) {
    if (const std::optional<ConflictPart> next = PartStartedBy(line)) {
      if (next == kOurs) start = line.data() - text.data();
      if (!MayFollow(*next, part))
        throw ErrorAt(path, text, line.data() - text.data(),
                      "this conflict marker is out of place");
      if (next == kTheirs && part == kOurs) shows_ancestors = false;
      part = *next;
      continue;
    }
    if (part == kOutside || part == kAncestor) versions.base.append(line) += '\n';
    if (part == kOutside || part == kOurs) versions.ours.append(line) += '\n';
    if (part == kOutside || part == kTheirs) versions.theirs.append(line) += '\n';
  }
  if (part != kOutside) throw ErrorAt(path, text, start, "this conflict has no end");
  if (!shows_ancestors) versions.base.clear();
  return versions;
}

}  // namespace opcompat
