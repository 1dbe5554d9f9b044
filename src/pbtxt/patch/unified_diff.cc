#include "pbtxt/patch/unified_diff.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "pbtxt/patch/diff_paths.h"

namespace opcompat {
namespace {

std::optional<unsigned> ConsumeNumber(std::string_view& text) {
  unsigned number = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), number);
  if (failure != std::errc()) return std::nullopt;
  text.remove_prefix(end - text.begin());
  return number;
}

// Parses "START,COUNT", or "START" for a single line. Sets the offset of `side` and returns the
// count.
std::optional<unsigned> ConsumeRange(std::string_view& text, HunkSide& side) {
  const std::optional<unsigned> start = ConsumeNumber(text);
  const std::optional<unsigned> count = ConsumePrefix(text, ",") ? ConsumeNumber(text) : 1;
  if (!start || !count || (*start == 0 && *count > 0)) return std::nullopt;
  // In an empty range, START is the number of the preceding line.
  side.offset = *count == 0 ? *start : *start - 1;
  return count;
}

bool IsHex(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

// `git format-patch` starts each commit with "From ID", and `git log` with "commit ID".
bool StartsCommit(std::string_view line) {
  constexpr std::size_t kIdDigits = 40;
  return (ConsumePrefix(line, "From ") || ConsumePrefix(line, "commit ")) &&
         line.size() >= kIdDigits && IsHex(line.substr(0, kIdDigits));
}

// Returns true if OLD in an "index OLD..NEW" line is the SHA-1 or SHA-256 id of the empty file.
bool WasEmpty(std::string_view ids) { return ids.starts_with("e69d") || ids.starts_with("473a"); }

// An id of zeros stands for no commit.
std::string CommitOrNone(std::string_view id) {
  return std::string(id.find_first_not_of('0') == std::string_view::npos ? "" : id);
}

// The hunk of a submodule has the one line "Subproject commit ID" on each side that has it.
void ReadSubmoduleCommits(FilePatch& file) {
  if (file.hunks.size() != 1) return;
  const auto commit_of = [](const HunkSide& side) {
    std::string_view line = side.lines.size() == 1 ? side.lines[0] : std::string_view();
    return std::string(side.offset == 0 && ConsumePrefix(line, "Subproject commit ") ? line : "");
  };
  file.old_commit = commit_of(file.hunks[0].before);
  file.new_commit = commit_of(file.hunks[0].after);
}

class DiffParser {
 public:
  DiffParser(std::string_view text, const std::string& path) : lines_(LinesOf(text)), path_(path) {}

  std::vector<FilePatch> Parse() && {
    while (at_ < lines_.size()) {
      if (StartsCommit(lines_[at_])) {
        SkipCommitMessage();
      } else if (lines_[at_].starts_with("@@ -")) {
        if (files_.empty() || files_.back().path().empty()) Fail("a hunk with no file header");
        ParseHunk(files_.back());
      } else {
        ParseHeaderLine(lines_[at_]);
        ++at_;
      }
    }
    for (FilePatch& file : files_) RemoveComparedFolders(file);
    for (const std::size_t index : one_sided_) TellSide(files_[index]);
    std::ranges::for_each(files_, ReadSubmoduleCommits);
    return std::move(files_);
  }

 private:
  [[noreturn]] void Fail(std::string_view message) const {
    throw Error("{}:{}: {}", path_, std::min(at_ + 1, lines_.size()), message);
  }

  std::string_view LineAt(std::size_t index) const {
    return index < lines_.size() ? lines_[index] : std::string_view();
  }

  FilePatch& AddFile(std::string old_path, std::string new_path) {
    is_in_git_header_ = false;
    return files_.emplace_back(FilePatch{.old_path = std::move(old_path),
                                         .new_path = std::move(new_path),
                                         .commit_number = commit_number_});
  }

  // A commit message may quote a diff, which must be skipped. The real diff starts with "diff
  // --git", and in an email it follows the last "---" line, if there is one.
  void SkipCommitMessage() {
    ++commit_number_;
    is_in_git_header_ = false;
    std::optional<std::size_t> start;
    std::size_t end = ++at_;
    for (; end < lines_.size() && !StartsCommit(lines_[end]); ++end) {
      const std::string_view line = lines_[end];
      // A hunk can also contain the line "---", so require a diffstat after it.
      if (line == "---" && LineAt(end + 1).starts_with(' ') &&
          LineAt(end + 1).find(" | ") != std::string_view::npos && !IsInsideHunk(start, end)) {
        start.reset();
      }
      if (!start && (line.starts_with("diff --") || line.starts_with("Submodule "))) start = end;
    }
    at_ = start.value_or(at_);
  }

  // Returns true if line `index` is inside a hunk that starts after line `from`, judging by the
  // line count in the hunk's header.
  bool IsInsideHunk(std::optional<std::size_t> from, std::size_t index) const {
    std::size_t old_lines = 0;
    for (std::size_t at = index; from && at > *from; --at) {
      std::string_view line = lines_[at];
      HunkSide unused;
      if (ConsumePrefix(line, "@@ -")) return old_lines <= ConsumeRange(line, unused).value_or(0);
      if (line == "---" && at != index) return true;
      if (!line.starts_with('+') && !line.starts_with('\\')) ++old_lines;
    }
    return false;
  }

  void ParseHeaderLine(std::string_view line) {
    if (line.starts_with("@@@ ") || line.starts_with("diff --cc "))
      Fail("a combined diff of a merge; diff against one parent");
    if (line.starts_with("--- ") && LineAt(at_ + 1).starts_with("+++ ")) {
      ParseFileHeader(line.substr(4), lines_[at_ + 1].substr(4));
    } else if (ConsumePrefix(line, "diff --git ")) {
      const std::string path = PathOfGitHeader(line);
      AddFile(path, path);
      is_in_git_header_ = true;
    } else if (ConsumePrefix(line, "Submodule ")) {
      ParseSubmoduleSummary(line);
    } else if (ConsumePrefix(line, "Only in ")) {
      ParseOnlyIn(line);
    } else if (is_in_git_header_) {
      ParseGitHeaderLine(line, files_.back());
    } else {
      ParseDiffersLine(line);
    }
  }

  // Adds a file, deriving its path from the old and new names in the patch.
  FilePatch& AddNamedFile(const std::string& old_name, const std::string& new_name) {
    const std::optional<SidePrefixes> prefixes = PrefixesOf(old_name, new_name);
    if (!prefixes) return AddFile(WithoutGitPrefix(old_name), WithoutGitPrefix(new_name));
    prefixes_ = prefixes;
    const std::string path = new_name.substr(prefixes->after.size());
    return AddFile(path, path);
  }

  void ParseFileHeader(std::string_view old_header, std::string_view new_header) {
    const std::string_view next = LineAt(++at_ + 1);
    if (!next.starts_with("@@")) {
      // Before the first file, these two lines can be part of a cover letter.
      if (files_.empty() && at_ + 1 < lines_.size()) return;
      Fail("a file header with no hunk; is the patch cut off?");
    }
    // `git diff --no-index` can compare files of different names, which only these lines show.
    if (is_in_git_header_ && files_.back().path().empty()) {
      files_.pop_back();
      is_in_git_header_ = false;
    }
    const bool is_from_git = std::exchange(is_in_git_header_, false);
    FilePatch& file = is_from_git
                          ? files_.back()
                          : AddNamedFile(ParseHeaderPath(old_header), ParseHeaderPath(new_header));
    file.omission = FilePatch::Omission::kNone;
    if (is_from_git && file.move == FilePatch::Move::kNone)
      NoteComparedFolders(ParseHeaderPath(old_header), ParseHeaderPath(new_header));
    const bool starts_empty = next.starts_with("@@ -0,0 ");
    const bool ends_empty = next.find(" +0,0 @@") != std::string_view::npos;
    if (ParseHeaderPath(old_header).empty() || (starts_empty && HasEpochTime(old_header)))
      file.old_path.clear();
    if (ParseHeaderPath(new_header).empty() || (ends_empty && HasEpochTime(new_header)))
      file.new_path.clear();
  }

  // `git diff --no-index OLD NEW` puts the two folder names after "a/" and "b/". Records them for
  // RemoveComparedFolders.
  void NoteComparedFolders(const std::string& old_name, const std::string& new_name) {
    const auto folders = PrefixesOf(WithoutGitPrefix(old_name), WithoutGitPrefix(new_name));
    if (folders && folders->before != folders->after) compared_folders_ = folders;
  }

  // Strips the compared folders from the paths of an added, deleted or moved file. The header of
  // such a file does not show where the folder names end.
  void RemoveComparedFolders(FilePatch& file) const {
    if (!compared_folders_ || file.old_path == file.new_path) return;
    const auto& [before, after] = *compared_folders_;
    if (file.old_path.starts_with(before)) file.old_path.erase(0, before.size());
    if (file.new_path.starts_with(after)) file.new_path.erase(0, after.size());
  }

  static void ParseGitHeaderLine(std::string_view line, FilePatch& file) {
    if (line.starts_with("rename from ")) file.move = FilePatch::Move::kRename;
    if (line.starts_with("copy from ")) file.move = FilePatch::Move::kCopy;
    if (ConsumePrefix(line, "rename from ") || ConsumePrefix(line, "copy from ")) {
      file.old_path = ParseHeaderPath(line);
    } else if (ConsumePrefix(line, "rename to ") || ConsumePrefix(line, "copy to ")) {
      file.new_path = ParseHeaderPath(line);
    } else if (line.ends_with(" 120000")) {
      file.is_link = true;
    }
    if (line.starts_with("new file mode")) file.old_path.clear();
    if (line.starts_with("deleted file mode")) file.new_path.clear();
    if (line.starts_with("Binary files ") || line == "GIT binary patch")
      file.omission = FilePatch::Omission::kDiffers;
    // Assume that the contents were omitted. ParseFileHeader resets this if hunks follow.
    if (ConsumePrefix(line, "index ") && file.new_path.empty() && !WasEmpty(line))
      file.omission = FilePatch::Omission::kOnlyOnOneSide;
  }

  // Parses "Submodule PATH OLD..NEW:" from `git diff --submodule`. The line can instead have three
  // dots and a remark in parentheses, if NEW is not a descendant of OLD.
  void ParseSubmoduleSummary(std::string_view line) {
    line = line.substr(
        0, line.ends_with(')') || line.ends_with("):") ? line.rfind(" (") : line.rfind(':'));
    const std::size_t space = line.rfind(' ');
    const std::string_view range = line.substr(space + 1);
    const std::string_view before = range.substr(0, range.find('.'));
    const std::string_view after = range.substr(range.rfind('.') + 1);
    if (space == std::string_view::npos || before == range || !IsHex(before) || !IsHex(after))
      return;
    const std::string path(line.substr(0, space));
    FilePatch& file = AddFile(path, path);
    file.old_commit = CommitOrNone(before);
    file.new_commit = CommitOrNone(after);
  }

  // Parses "Only in FOLDER: NAME". The line does not say whether FOLDER is the old or the new side,
  // so TellSide infers that later from the prefixes of the other files.
  void ParseOnlyIn(std::string_view line) {
    const std::size_t colon = line.find(": ");
    if (colon == std::string_view::npos) return;
    std::string name(line.substr(0, colon));
    name.append(name.ends_with('/') ? "" : "/").append(line.substr(colon + 2));
    AddFile(name, name).omission = FilePatch::Omission::kOnlyOnOneSide;
    one_sided_.push_back(files_.size() - 1);
  }

  void TellSide(FilePatch& file) const {
    const std::string name = file.path();
    const auto length = [&](const std::string& prefix) {
      return name.starts_with(prefix) ? static_cast<int>(prefix.size()) : -1;
    };
    const int as_old = prefixes_ ? length(prefixes_->before) : -1;
    const int as_new = prefixes_ ? length(prefixes_->after) : -1;
    const std::string path =
        name.substr(as_old == as_new ? name.find('/') + 1 : std::max(as_old, as_new));
    file.old_path = as_old >= as_new ? path : "";
    file.new_path = as_new >= as_old ? path : "";
  }

  // The other ways in which `diff` says that two things differ without showing how.
  void ParseDiffersLine(std::string_view line) {
    std::string_view old_name;
    std::string_view new_name;
    if (line.ends_with(" differ") &&
        (ConsumePrefix(line, "Binary files ") || ConsumePrefix(line, "Files ") ||
         ConsumePrefix(line, "Symbolic links "))) {
      line.remove_suffix(std::string_view(" differ").size());
      old_name = line.substr(0, line.find(" and "));
      new_name = line.substr(std::min(old_name.size() + 5, line.size()));
    } else if (const std::size_t other = line.find(" while file ");
               other != std::string_view::npos && line.starts_with("File ")) {
      old_name = line.substr(5, line.find(" is a ") - 5);
      new_name = line.substr(other + std::string_view(" while file ").size());
      new_name = new_name.substr(0, new_name.find(" is a "));
    }
    if (new_name.empty()) return;
    const bool is_folder_on_one_side = line.find(" is a directory") != std::string_view::npos;
    AddNamedFile(ParseHeaderPath(old_name), ParseHeaderPath(new_name)).omission =
        is_folder_on_one_side ? FilePatch::Omission::kOnlyOnOneSide : FilePatch::Omission::kDiffers;
  }

  void ParseHunk(FilePatch& file) {
    Hunk hunk;
    std::string_view header = lines_[at_].substr(4);
    const std::optional<unsigned> old_count = ConsumeRange(header, hunk.before);
    const std::optional<unsigned> new_count =
        ConsumePrefix(header, " +") ? ConsumeRange(header, hunk.after) : std::nullopt;
    if (!old_count || !new_count || !header.starts_with(" @@")) Fail("a malformed hunk header");

    for (++at_; hunk.before.lines.size() < *old_count || hunk.after.lines.size() < *new_count;
         ++at_) {
      if (at_ == lines_.size()) Fail("the patch is cut off inside a hunk");
      const std::string_view line = lines_[at_];
      if (line.starts_with('\\')) continue;
      // Mail and web pages drop the space of an empty context line.
      const char mark = line.empty() ? ' ' : line.front();
      if (mark != ' ' && mark != '-' && mark != '+')
        Fail("the hunk is shorter than its header says");
      const std::string_view content = line.substr(line.empty() ? 0 : 1);
      if (mark != '+') hunk.before.lines.emplace_back(content);
      if (mark != '-') hunk.after.lines.emplace_back(content);
      if (hunk.before.lines.size() > *old_count || hunk.after.lines.size() > *new_count) {
        Fail("the hunk is longer than its header says");
      }
    }
    // A changed line outside any hunk must not be silently ignored. "-- " starts an email
    // signature.
    const std::string_view next = LineAt(at_);
    const bool is_change =
        next.starts_with('+') || (next.starts_with('-') && !next.starts_with("--"));
    if (is_change) Fail("the hunk is longer than its header says");
    file.hunks.push_back(std::move(hunk));
  }

  std::vector<std::string_view> lines_;
  const std::string& path_;
  std::size_t at_ = 0;
  bool is_in_git_header_ = false;
  int commit_number_ = 0;
  std::vector<FilePatch> files_;
  // The indexes of the files from "Only in" lines, and the prefixes of the last named file.
  std::vector<std::size_t> one_sided_;
  std::optional<SidePrefixes> prefixes_;
  std::optional<SidePrefixes> compared_folders_;
};

}  // namespace

std::vector<std::string_view> LinesOf(std::string_view text) {
  std::vector<std::string_view> lines = Split(text, '\n');
  // Strip every trailing CR. A patch of a CRLF file has two if the patch was itself saved with
  // CRLF.
  for (std::string_view& line : lines) line = line.substr(0, line.find_last_not_of('\r') + 1);
  return lines;
}

std::vector<FilePatch> ParseUnifiedDiff(std::string_view bytes, const std::string& path) {
  return DiffParser(AsText(bytes, path), path).Parse();
}

}  // namespace opcompat
