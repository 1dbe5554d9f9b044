#include "pbtxt/apply_patch.h"

#include <algorithm>
#include <functional>
#include <span>

namespace opcompat {
namespace {

using Lines = std::vector<std::string_view>;

enum class Direction { kForward, kBackward };

// How well a series fitted, the better the greater.
struct Fit {
  bool is_at_stated_lines = true;
  // Both ways can fit, since op files repeat themselves; then the way that saw more lines is right.
  std::size_t matched_lines = 0;

  auto operator<=>(const Fit&) const = default;
};

std::optional<std::size_t> FindPlace(const Lines& file, const HunkSide& side, std::size_t expected,
                                     std::size_t from) {
  const Lines wanted(side.lines.begin(), side.lines.end());
  if (expected >= from && expected <= file.size() && wanted.size() <= file.size() - expected &&
      std::ranges::equal(std::span(file).subspan(expected, wanted.size()), wanted)) {
    return expected;
  }
  if (wanted.empty()) return std::nullopt;
  const std::boyer_moore_searcher searcher(wanted.begin(), wanted.end());
  const auto found =
      std::search(file.begin() + static_cast<std::ptrdiff_t>(from), file.end(), searcher);
  if (found == file.end() || std::search(found + 1, file.end(), searcher) != file.end()) {
    return std::nullopt;
  }
  return found - file.begin();
}

bool ApplyOne(const FilePatch& patch, Direction direction, std::optional<Lines>& file, Fit& fit) {
  const bool is_forward = direction == Direction::kForward;
  const bool existed = !(is_forward ? patch.old_path : patch.new_path).empty();
  const bool exists = !(is_forward ? patch.new_path : patch.old_path).empty();
  if (patch.is_binary || (!existed && file)) return false;
  // `diff -N` shows a missing file as an empty one.
  const Lines source = file ? std::move(*file) : Lines();
  Lines result;
  std::size_t copied = 0;
  const auto copy_to = [&](std::size_t end) {
    const auto run = std::span(source).subspan(copied, end - copied);
    result.insert(result.end(), run.begin(), run.end());
  };
  std::size_t drift = 0;
  for (const Hunk& hunk : patch.hunks) {
    const HunkSide& from = is_forward ? hunk.before : hunk.after;
    const HunkSide& to = is_forward ? hunk.after : hunk.before;
    const std::optional<std::size_t> place = FindPlace(source, from, from.offset + drift, copied);
    if (!place) return false;
    drift = *place - from.offset;
    fit.is_at_stated_lines = fit.is_at_stated_lines && drift == 0;
    fit.matched_lines += from.lines.size();
    copy_to(*place);
    result.insert(result.end(), to.lines.begin(), to.lines.end());
    copied = *place + from.lines.size();
  }
  copy_to(source.size());
  if (!exists && !result.empty()) return false;
  file = exists ? std::optional(std::move(result)) : std::nullopt;
  return true;
}

struct Attempt {
  Fit fit{};
  std::optional<std::string> text{};
};

std::optional<Attempt> ApplySeries(const std::optional<std::string>& text,
                                   std::vector<const FilePatch*> series, Direction direction) {
  if (direction == Direction::kBackward) std::ranges::reverse(series);
  std::optional<Lines> file;
  if (text) file = LinesOf(*text);
  Attempt attempt;
  for (const FilePatch* patch : series) {
    if (!ApplyOne(*patch, direction, file, attempt.fit)) return std::nullopt;
  }
  if (!file) return attempt;
  attempt.text.emplace();
  for (const std::string_view line : *file) attempt.text->append(line).push_back('\n');
  return attempt;
}

}  // namespace

std::optional<FileVersions> RecoverVersions(const std::optional<std::string>& at_hand,
                                            const std::vector<const FilePatch*>& series) {
  std::optional<Attempt> forward = ApplySeries(at_hand, series, Direction::kForward);
  std::optional<Attempt> backward = ApplySeries(at_hand, series, Direction::kBackward);
  if (forward && (!backward || forward->fit >= backward->fit)) {
    return FileVersions{at_hand, std::move(forward->text)};
  }
  if (backward) return FileVersions{std::move(backward->text), at_hand};
  return std::nullopt;
}

}  // namespace opcompat
