#include "pbtxt/unified_diff.h"

#include <google/protobuf/io/tokenizer.h>

#include <charconv>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"

namespace opcompat {
namespace {

bool ConsumePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::optional<unsigned> ConsumeNumber(std::string_view& text) {
  unsigned number = 0;
  const auto [end, failure] = std::from_chars(text.begin(), text.end(), number);
  if (failure != std::errc()) return std::nullopt;
  text.remove_prefix(end - text.begin());
  return number;
}

// "START,COUNT", or "START" for one line. Gives the count.
std::optional<unsigned> ConsumeRange(std::string_view& text, HunkSide& side) {
  const std::optional<unsigned> start = ConsumeNumber(text);
  const std::optional<unsigned> count = ConsumePrefix(text, ",") ? ConsumeNumber(text) : 1;
  if (!start || !count || (*start == 0 && *count > 0)) return std::nullopt;
  // An empty range names the line before it.
  side.offset = *count == 0 ? *start : *start - 1;
  return count;
}

// Git quotes an unusual name as C does; diff puts a tab and a time after a name.
std::string ParseHeaderPath(std::string_view text) {
  std::string path(Trim(text.substr(0, text.find('\t'))));
  if (path.size() >= 2 && path.front() == '"' && path.back() == '"') {
    std::string unquoted;
    google::protobuf::io::Tokenizer::ParseString(path, &unquoted);
    return unquoted;
  }
  return path == "/dev/null" ? "" : path;
}

class DiffParser {
 public:
  DiffParser(std::string_view text, const std::string& path) : lines_(LinesOf(text)), path_(path) {}

  std::vector<FilePatch> Parse() && {
    while (at_ < lines_.size()) {
      std::string_view line = lines_[at_];
      if (line.starts_with("@@@ ")) Fail("a combined diff of a merge; diff against one parent");
      if (line.starts_with("@@ -")) {
        if (files_.empty() || files_.back().path().empty()) Fail("a hunk with no file header");
        ParseHunk(files_.back());
        continue;
      }
      if (IsFileHeader()) {
        FilePatch& file = FileUnderWay();
        file.old_path = ParseHeaderPath(line.substr(4));
        file.new_path = ParseHeaderPath(lines_[++at_].substr(4));
        if (!LineAt(at_ + 1).starts_with("@@"))
          Fail("a file header with no hunk; is the patch cut off?");
      } else if (ConsumePrefix(line, "diff --git ")) {
        StartGitFile(line);
      } else if (is_in_git_header_) {
        ParseGitHeaderLine(line);
      } else if (ConsumePrefix(line, "Binary files ") &&
                 line.find(" and ") != std::string_view::npos) {
        const std::string name(line.substr(0, line.find(" and ")));
        files_.push_back({.old_path = name, .new_path = name, .is_binary = true});
      }
      ++at_;
    }
    return std::move(files_);
  }

 private:
  [[noreturn]] void Fail(std::string_view message) const {
    throw Error("{}:{}: {}", path_, std::min(at_ + 1, lines_.size()), message);
  }

  std::string_view LineAt(std::size_t index) const {
    return index < lines_.size() ? lines_[index] : std::string_view();
  }

  bool IsFileHeader() const {
    return LineAt(at_).starts_with("--- ") && LineAt(at_ + 1).starts_with("+++ ");
  }

  FilePatch& FileUnderWay() {
    if (!std::exchange(is_in_git_header_, false)) files_.emplace_back();
    return files_.back();
  }

  // The two names are alike unless a rename follows, which names them again.
  void StartGitFile(std::string_view names) {
    const std::size_t middle = names.size() / 2;
    files_.push_back({.old_path = ParseHeaderPath(names.substr(0, middle)),
                      .new_path = ParseHeaderPath(names.substr(middle))});
    is_in_git_header_ = true;
  }

  void ParseGitHeaderLine(std::string_view line) {
    FilePatch& file = files_.back();
    if (line.starts_with("rename from ")) file.is_rename = true;
    if (ConsumePrefix(line, "rename from ")) file.old_path = ParseHeaderPath(line);
    if (ConsumePrefix(line, "rename to ")) file.new_path = ParseHeaderPath(line);
    if (line.starts_with("new file mode")) file.old_path.clear();
    if (line.starts_with("deleted file mode")) file.new_path.clear();
    if (line.starts_with("Binary files ") || line == "GIT binary patch") file.is_binary = true;
  }

  void ParseHunk(FilePatch& file) {
    Hunk hunk{.patch_line = static_cast<int>(at_ + 1)};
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
    // A change that no hunk covers must not be passed over. "-- " starts a mail's signature.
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
  std::vector<FilePatch> files_;
};

}  // namespace

std::vector<std::string_view> LinesOf(std::string_view text) {
  std::vector<std::string_view> lines = Split(text, '\n');
  // A patch of a CRLF file that was itself saved with CRLF has two.
  for (std::string_view& line : lines) line = line.substr(0, line.find_last_not_of('\r') + 1);
  return lines;
}

std::vector<FilePatch> ParseUnifiedDiff(std::string_view bytes, const std::string& path) {
  return DiffParser(AsText(bytes, path), path).Parse();
}

}  // namespace opcompat
