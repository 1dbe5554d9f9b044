#include "commands/forks/merge.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/name_list.h"
#include "base/text.h"
#include "commands/apply_config.h"
#include "commands/forks/conflicts.h"
#include "compat/three_way/fork_rules.h"
#include "history/history_files.h"
#include "history/history_text.h"
#include "history/merge/conflict_text.h"
#include "report/sections/merge_section.h"
#include "source/git/unmerged_files.h"
#include "source/overlay_tree.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

// Git may end its markers with LF in a file that has CRLF.
std::string_view LineEndBesideMarkers(std::string_view text) {
  while (HasConflictMarkers(text.substr(0, text.find('\n'))) && text.find('\n') < text.size())
    text.remove_prefix(text.find('\n') + 1);
  return LineEndOf(text);
}

// The labels and the style of the markers do not count, and nor do empty lines.
bool HaveSameSides(std::string_view one, std::string_view other) {
  return std::ranges::all_of(std::array{ConflictPart::kOurs, ConflictPart::kTheirs},
                             [&](ConflictPart side) {
                               const auto lines_of = [&](std::string_view text) {
                                 const std::string resolved = TextOfSide(text, side);
                                 std::vector<std::string> lines;
                                 for (const std::string_view line : Split(resolved, '\n')) {
                                   if (!line.empty()) lines.emplace_back(line);
                                 }
                                 return lines;
                               };
                               return lines_of(one) == lines_of(other);
                             });
}

// Points each finding at the first line of `text` that has its op's name.
void PlaceInText(Findings& findings, std::string_view text) {
  std::map<std::string_view, int> lines;
  for (const Finding& finding : findings) lines[finding.op] = 0;
  int number = 0;
  for (const std::string_view line :
       findings.empty() ? std::vector<std::string_view>() : Split(text, '\n')) {
    ++number;
    for (const std::string_view piece : Split(line, '"')) {
      const auto op = lines.find(piece);
      if (op != lines.end() && op->second == 0 && !piece.empty()) op->second = number;
    }
  }
  for (Finding& finding : findings) finding.location.line = lines.at(finding.op);
}

// A failed export leaves an empty file, which must not pass for the deletion of every op.
void RefuseEmptiedSide(const ConflictedFile& file) {
  const Versions<bool> is_empty =
      MapVersions(file.bytes, [](const std::string& bytes) { return Trim(bytes).empty(); });
  if (is_empty.base || is_empty.ours == is_empty.theirs) return;
  throw Error("{}:{} is empty, although the base is not; nothing was written",
              is_empty.ours ? "ours" : "theirs", file.path);
}

CommandResult FinishMerge(const Workspace& workspace, Report report,
                          std::vector<MergedFileSummary> files) {
  const bool has_failed =
      std::ranges::any_of(files, [](const MergedFileSummary& file) { return !file.is_resolved; });
  report.sections.push_back(MakeMergeSection(std::move(files)));
  CommandResult result = ApplyConfig(workspace, std::move(report));
  result.has_failed = has_failed;
  return result;
}

CommandResult MergeAsDriver(Workspace& workspace, const std::vector<std::string>& arguments) {
  const std::string& ours = arguments[1];
  const std::string& path = arguments.size() > 3 ? arguments[3] : ours;
  if (ours == "-") throw Error("OURS must be a file, since the result replaces it");
  const ConflictedFile file{path,
                            KindOfOpFile(workspace, path),
                            {ReadFile(arguments[0]), ReadFile(ours), ReadFile(arguments[2])}};
  RefuseEmptiedSide(file);
  MergedFile merged = MergeOpFile(file, {}, workspace.sources().reader());
  if (!IsBinaryPath(path)) PlaceInText(merged.collisions, file.bytes.ours);
  const bool is_resolved = merged.collisions.empty();
  workspace.outputs().CheckAll();
  if (is_resolved) WriteFileAtomically(ours, merged.bytes);
  return FinishMerge(
      workspace,
      {.title =
           is_resolved
               ? fmt::format("Merged {}.", path)
               : fmt::format("Could not merge {}. It still has only our side's entries.", path),
       .findings = merged.collisions},
      {SummarizeMerge(path, merged)});
}

// Resolves the conflicts of a checkout. Nothing is written until every file has been read.
class CheckoutMerge {
 public:
  explicit CheckoutMerge(Workspace& workspace) : workspace_(workspace), resolved_(Disk()) {
    if (FindWorkTree(".")) repository_.emplace(".");
  }

  CommandResult Run() {
    const Descriptor lock = LockFolder(repository_ ? repository_->root() : ".");
    const Conflicts conflicts = FindConflicts(workspace_, repository_ ? &*repository_ : nullptr);
    for (const Conflict& conflict : conflicts.op_files) Resolve(conflict);
    workspace_.outputs().CheckAll();
    WriteChanges(changes_);
    if (!to_stage_.empty()) {
      to_stage_.insert(to_stage_.begin(), {"add", "--all", "--force", "--"});
      repository_.value().Run(to_stage_);
    }
    const auto resolved =
        static_cast<std::size_t>(std::ranges::count(files_, true, &MergedFileSummary::is_resolved));
    report_.title = files_.empty()
                        ? "Nothing was merged: no history and no list of ops is in conflict."
                    : resolved == files_.size()
                        ? fmt::format("Resolved {}.", Count(resolved, "file"))
                        : fmt::format("Could not resolve {} of {}.", files_.size() - resolved,
                                      Count(files_.size(), "file"));
    if (!conflicts.others.empty())
      report_.notes.push_back(
          fmt::format("Left for you to resolve: {}.", JoinFirstFew(conflicts.others, 6)));
    if (resolved > 0)
      report_.notes.push_back("Once the ops are merged too, run: " +
                              workspace_.UpdateCommandLine());
    return FinishMerge(workspace_, std::move(report_), std::move(files_));
  }

 private:
  // The ops as the merge leaves them. There are none while their own conflicts are open.
  const Registry& TodaysOps() {
    if (today_) return *today_;
    try {
      CppReading reading;
      today_ = workspace_.sources().LoadRegistry(resolved_, workspace_.FindOps(),
                                                 workspace_.sources().options().cpp, reading);
    } catch (const Error&) {
      today_.emplace();
    }
    return *today_;
  }

  MergedFile Merge(const ConflictedFile& file) {
    const OpListReader& reader = workspace_.sources().reader();
    MergedFile merged = MergeOpFile(file, {}, reader);
    // Reading C++ is slow, and matters only if both sides changed one op.
    if (file.kind == OpFileKind::kHistory && merged.has_op_changed_by_both)
      merged = MergeOpFile(file, TodaysOps(), reader);
    return merged;
  }

  // Someone may have resolved the file by hand, or some of its conflicts, and not staged it yet.
  bool IsEditedByHand(const Conflict& conflict, const MergedFile& merged) const {
    if (!conflict.on_disk || !conflict.is_in_index || IsLfsPointer(*conflict.on_disk)) return false;
    const std::string text = WithLineEnds(*conflict.on_disk, "\n");
    if (HasConflictMarkers(text)) {
      return std::ranges::none_of(
          ConflictedTextsOf(repository_.value(), conflict.file.path, conflict.file.bytes),
          [&](const std::string& from_git) {
            return HaveSameSides(WithLineEnds(from_git, "\n"), text);
          });
    }
    const Versions<std::string>& bytes = conflict.file.bytes;
    return std::ranges::none_of(
        std::array{&bytes.ours, &bytes.theirs, &merged.bytes},
        [&](const std::string* version) { return WithLineEnds(*version, "\n") == text; });
  }

  void Resolve(const Conflict& conflict) {
    const std::string& path = conflict.file.path;
    if (!conflict.is_one_sided) RefuseEmptiedSide(conflict.file);
    MergedFile merged = Merge(conflict.file);
    if (IsEditedByHand(conflict, merged)) {
      throw Error(
          "{0} has been edited since the conflict, and nothing was written; keep it with 'git add "
          "{1}', or start "
          "again with 'git checkout --merge {1}'",
          path, ShellQuote(path));
    }
    if (conflict.is_one_sided && merged.op_count > 0) {
      merged.collisions.push_back(
          MakeFinding(kMergeCollision, "", "",
                      "one side deletes or moves the file, and the other adds to it", {path}));
      merged.collisions.back().fix = "Keep the file in one place, and run 'opcompat update' there.";
    }
    if (!IsBinaryPath(path)) PlaceInText(merged.collisions, conflict.on_disk.value_or(""));
    files_.push_back(SummarizeMerge(path, merged));
    Append(report_.findings, merged.collisions);
    if (!merged.collisions.empty()) return;
    // Git's own copies may have other line ends than the checkout.
    if (conflict.on_disk && !IsBinaryPath(path))
      merged.bytes = WithLineEnds(std::move(merged.bytes), LineEndBesideMarkers(*conflict.on_disk));
    // TensorFlow cannot read a folder that holds a file with no entry.
    const bool is_spent =
        merged.op_count == 0 && (conflict.is_one_sided || !IsNamedLikeOpList(FileNameOf(path)));
    if (!is_spent || conflict.on_disk)
      changes_.push_back({path, is_spent ? std::nullopt : std::optional(merged.bytes)});
    resolved_.Set(path, is_spent ? std::nullopt : std::optional(merged.bytes));
    if (conflict.is_in_index) {
      to_stage_.push_back(NormalPath(path));
    } else {
      report_.notes.push_back(
          fmt::format("{} was resolved from its markers, since git knows of no conflict in it. It "
                      "is not staged.",
                      path));
    }
  }

  Workspace& workspace_;
  std::optional<GitRepository> repository_;
  // The disk, as it will be once the files are written.
  OverlayTree resolved_;
  std::optional<Registry> today_;
  std::vector<FileChange> changes_;
  std::vector<std::string> to_stage_;
  std::vector<MergedFileSummary> files_;
  Report report_;
};

}  // namespace

CommandResult RunMerge(Workspace& workspace, const MergeRequest& request) {
  const std::size_t count = request.arguments.size();
  if (count == 0) return CheckoutMerge(workspace).Run();
  if (count == 3 || count == 4) return MergeAsDriver(workspace, request.arguments);
  throw Error(
      "merge takes no files, or BASE OURS THEIRS [PATH]; to name a project's files, use --config, "
      "--ops or --history");
}

}  // namespace opcompat
