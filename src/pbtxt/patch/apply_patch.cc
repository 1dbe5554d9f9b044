#include "pbtxt/patch/apply_patch.h"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <span>
#include <utility>

namespace opcompat {
namespace {

using Lines = std::vector<std::string_view>;

enum class Direction { kForward, kBackward };

// The file patches of one commit. They all apply to the files as they were before that commit.
using Commit = std::vector<const FilePatch*>;

// How well a set of hunks matched the files. A greater value is a better match.
struct Fit {
  bool is_at_stated_lines = true;
  // Op files are repetitive, so a patch can apply both forwards and in reverse. The direction that
  // matches more lines is preferred.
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

std::optional<std::string> ApplyHunks(const std::vector<Hunk>& hunks, Direction direction,
                                      const std::string& text, Fit& fit) {
  if (hunks.empty()) return text;
  const Lines source = LinesOf(text);
  std::string result;
  const auto write = [&](const auto& lines) {
    for (const std::string_view line : lines) result.append(line).push_back('\n');
  };
  std::size_t copied = 0;
  std::size_t drift = 0;
  for (const Hunk& hunk : hunks) {
    const HunkSide& from = direction == Direction::kForward ? hunk.before : hunk.after;
    const HunkSide& to = direction == Direction::kForward ? hunk.after : hunk.before;
    const std::optional<std::size_t> place = FindPlace(source, from, from.offset + drift, copied);
    if (!place) return std::nullopt;
    drift = *place - from.offset;
    fit.is_at_stated_lines = fit.is_at_stated_lines && drift == 0;
    fit.matched_lines += from.lines.size();
    write(std::span(source).subspan(copied, *place - copied));
    write(to.lines);
    copied = *place + from.lines.size();
  }
  write(std::span(source).subspan(copied));
  return result;
}

// Applies the commit to `files`. Returns false if it does not apply.
bool ApplyCommit(const Commit& commit, Direction direction, FileContents& files, Fit& fit) {
  const bool is_forward = direction == Direction::kForward;
  std::vector<std::string> vacated;
  std::vector<std::pair<std::string, std::string>> written;
  for (const FilePatch* part : commit) {
    const std::string& source = is_forward ? part->old_path : part->new_path;
    const std::string& target = is_forward ? part->new_path : part->old_path;
    const bool has_source = !source.empty() && files.at(source);
    // `diff -N` shows a missing file as an empty one, so a missing source is accepted if there are
    // hunks that apply to empty text.
    if (!source.empty() && !has_source && part->hunks.empty()) return false;
    std::optional<std::string> text =
        ApplyHunks(part->hunks, direction, has_source ? *files.at(source) : "", fit);
    if (!text || (target.empty() && !text->empty())) return false;
    const bool is_copy = part->move == FilePatch::Move::kCopy;
    if (!source.empty() && !(is_copy && is_forward)) vacated.push_back(source);
    if (!target.empty() && !(is_copy && !is_forward))
      written.emplace_back(target, std::move(*text));
  }
  for (const std::string& path : vacated) files[path].reset();
  for (auto& [path, text] : written) {
    if (files[path]) return false;
    files[path] = std::move(text);
  }
  return true;
}

struct Attempt {
  Fit fit{};
  FileContents files{};
};

std::optional<Attempt> ApplySeries(const FileContents& files, std::vector<Commit> series,
                                   Direction direction) {
  if (direction == Direction::kBackward) std::ranges::reverse(series);
  Attempt attempt{.files = files};
  for (const Commit& commit : series) {
    if (!ApplyCommit(commit, direction, attempt.files, attempt.fit)) return std::nullopt;
  }
  return attempt;
}

// Concatenated patches have no commit markers, so a second change to the same file also starts a
// new commit.
std::vector<Commit> SplitIntoCommits(const std::vector<const FilePatch*>& parts) {
  std::vector<Commit> series;
  std::set<std::string> written;
  for (const FilePatch* part : parts) {
    const bool is_move = part->move != FilePatch::Move::kNone;
    if (series.empty() || series.back().back()->commit_number != part->commit_number ||
        written.contains(part->new_path) || (!is_move && written.contains(part->old_path))) {
      series.emplace_back();
      written.clear();
    }
    series.back().push_back(part);
    if (!part->new_path.empty()) written.insert(part->new_path);
  }
  return series;
}

// Groups the patches by file. Files that are linked by a rename or a copy share a group.
std::map<std::size_t, std::vector<const FilePatch*>> GroupByFile(
    const std::vector<FilePatch>& parts) {
  boost::disjoint_sets_with_storage<> related(parts.size());
  std::map<std::string, std::size_t> first_part;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    for (const std::string& path : {parts[index].old_path, parts[index].new_path}) {
      if (!path.empty()) related.union_set(index, first_part.emplace(path, index).first->second);
    }
  }
  std::map<std::size_t, std::vector<const FilePatch*>> groups;
  for (std::size_t index = 0; index < parts.size(); ++index)
    groups[related.find_set(index)].push_back(&parts[index]);
  return groups;
}

// One group of files, and the results of applying its patches forwards and in reverse.
struct FileGroup {
  FileContents given{};
  std::optional<Attempt> forward{}, backward{};

  // Positive if the patch seems not to be applied yet, and negative if it seems to be.
  int Leaning() const {
    if (forward && backward) return (forward->fit > backward->fit) - (forward->fit < backward->fit);
    return static_cast<int>(forward.has_value()) - static_cast<int>(backward.has_value());
  }
};

}  // namespace

PatchedFiles RecoverVersions(
    const std::vector<FilePatch>& parts,
    const std::function<std::optional<std::string>(const std::string&)>& read) {
  std::vector<FileGroup> groups;
  int majority = 0;
  for (const auto& [unused, related] : GroupByFile(parts)) {
    FileGroup& group = groups.emplace_back();
    for (const FilePatch* part : related) {
      for (const std::string& path : {part->old_path, part->new_path}) {
        if (!path.empty() && !group.given.contains(path)) group.given[path] = read(path);
      }
    }
    const std::vector<Commit> series = SplitIntoCommits(related);
    group.forward = ApplySeries(group.given, series, Direction::kForward);
    group.backward = ApplySeries(group.given, series, Direction::kBackward);
    majority += group.Leaning();
  }
  PatchedFiles result;
  for (FileGroup& group : groups) {
    const int leaning = group.Leaning() != 0 ? group.Leaning() : majority;
    if (group.forward && leaning >= 0) {
      result.before.merge(group.given);
      result.after.merge(group.forward->files);
    } else if (group.backward) {
      result.before.merge(group.backward->files);
      result.after.merge(group.given);
    } else {
      for (const auto& [path, unused] : group.given) result.misfits.insert(path);
    }
  }
  return result;
}

}  // namespace opcompat
