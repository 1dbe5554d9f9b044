#include "gate/preexisting.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include "compat/compare_registries.h"
#include "compat/op_rules.h"
#include "gate/baseline/ops_in_files.h"

namespace opcompat {
namespace {

// Whether `finding` is the same fault as `earlier`, or what remains of it after some of the dtypes
// or values were restored.
bool IsCoveredBy(const Finding& finding, const Finding& earlier) {
  const auto was_named = [&](const std::string& value) {
    return std::ranges::count(earlier.values, value) > 0;
  };
  return finding.severity == earlier.severity &&
         (finding.message == earlier.message ||
          (!finding.values.empty() && std::ranges::all_of(finding.values, was_named)));
}

Findings FaultsOf(const Registry& ops, const History& history, const Findings& of_interest) {
  std::set<std::string_view> names;
  for (const Finding& finding : of_interest) names.insert(finding.op);
  return CheckAgainstHistory(history, ops, &names);
}

// The base's C++, read from files in git alone.
struct ReadingFromGit {
  Registry ops;
  // The ops whose registration could not be read with certainty. It includes "" if even the name of
  // such an op is unknown.
  std::set<std::string> undecided{};
  // False if only some of the files were read.
  bool is_whole = true;

  bool Decides(const std::string& op) const {
    if (undecided.contains(op)) return false;
    return ops.Find(op) != nullptr || (is_whole && !undecided.contains(""));
  }
};

ReadingFromGit MakeReading(Registry ops, const CppReading& reading) {
  ReadingFromGit made{std::move(ops)};
  for (const Finding& finding : reading.findings) {
    if (finding.severity != Severity::kInfo) made.undecided.insert(finding.op);
  }
  return made;
}

std::optional<ReadingFromGit> ReadFromGit(const Sources& sources, const FileTree& tree,
                                          const SourceList& paths, CppOptions options) try {
  options.versioned_only = true;
  CppReading reading;
  Registry ops = sources.LoadRegistry(tree, paths, options, reading);
  return MakeReading(std::move(ops), reading);
} catch (const MissingGitData&) {
  throw;
} catch (const Error&) {
  return std::nullopt;
}

// Reads the base's files that mention `op` one at a time, because another file may need a generated
// header and so make the whole folder unreadable.
std::optional<ReadingFromGit> ReadFilesThatName(const std::string& op, const Sources& sources,
                                                const FileTree& tree, const Sides& sides) {
  const ProjectState& base = sides.base;
  std::vector<std::string> files;
  for (const std::string& source : base.files.ops)
    std::ranges::move(FilesThatMayHoldOps(tree, tree.Resolve(source)), std::back_inserter(files));
  for (const std::string& file : files) {
    if (!base.reading.files.contains(file) ||
        tree.Read({file}).front().find('"' + op + '"') == std::string::npos)
      continue;
    std::optional<ReadingFromGit> reading =
        ReadFromGit(sources, tree, {file}, sides.base_files.unborrowed_cpp);
    if (reading) reading->is_whole = false;
    if (reading && reading->Decides(op)) return reading;
  }
  return std::nullopt;
}

bool UsesOnlyFilesInGit(const FileTree& tree, const CppReading& reading) {
  return reading.files_from_disk.empty() &&
         std::ranges::none_of(reading.files,
                              [&](const std::string& file) { return tree.IsUnversioned(file); });
}

// Returns readings of the base's C++, the most trusted first. The reading with the base's own
// config comes before the one with today's flags added, because the change may have edited the
// command line.
std::vector<ReadingFromGit> ReadingsFromGit(const Sources& sources, const FileTree& tree,
                                            const Sides& sides) {
  const ProjectState& base = sides.base;
  std::vector<ReadingFromGit> readings;
  const auto read_with = [&](const CppOptions& options) {
    if (auto reading = ReadFromGit(sources, tree, base.files.ops, options))
      readings.push_back(std::move(*reading));
  };
  const CppOptions& with_flags = sides.base_files.unborrowed_cpp;
  if (with_flags != sides.base_files.own_cpp) read_with(sides.base_files.own_cpp);
  if (base.files.cpp == with_flags && UsesOnlyFilesInGit(tree, base.reading)) {
    readings.push_back(MakeReading(*base.ops, base.reading));
  } else {
    read_with(with_flags);
  }
  return readings;
}

// `suspects` are faults that the base seems to have. Returns those that remain when its C++ is read
// from files in git alone.
Findings ConfirmFromGit(const Sources& sources, const FileTree& tree, const Sides& sides,
                        const History& history, const Findings& suspects) {
  std::map<std::string, Findings> by_op;
  for (const Finding& suspect : suspects) by_op[suspect.op].push_back(suspect);
  Findings confirmed;
  const auto confirm = [&](const ReadingFromGit& reading) {
    Findings decided;
    std::erase_if(by_op, [&](const auto& op) {
      if (reading.Decides(op.first)) Append(decided, op.second);
      return reading.Decides(op.first);
    });
    MarkAsPreexisting(decided, FaultsOf(reading.ops, history, decided));
    std::erase_if(decided, [](const Finding& finding) { return !finding.preexisting; });
    Append(confirmed, std::move(decided));
  };
  for (const ReadingFromGit& reading : ReadingsFromGit(sources, tree, sides)) confirm(reading);
  for (const Finding& suspect : suspects) {
    if (!by_op.contains(suspect.op) || suspect.rule == &kOpRemoved) continue;
    if (auto reading = ReadFilesThatName(suspect.op, sources, tree, sides)) confirm(*reading);
  }
  return confirmed;
}

bool IsOfInstalledTensorFlow(const std::string& file, const CppOptions& options) {
  return std::ranges::any_of(options.include_folders, [&](const std::string& folder) {
    return IsWithin(file, RealPath(folder)) &&
           Disk().Has(JoinPath(folder, "tensorflow/core/framework/op.h")) &&
           Disk().Has(JoinPath(folder, "tensorflow/core/framework/op_def.pb.h"));
  });
}

}  // namespace

void MarkAsPreexisting(Findings& findings, const Findings& earlier) {
  std::multimap<FindingKey, const Finding*> unclaimed;
  for (const Finding& finding : earlier) unclaimed.emplace(KeyOf(finding), &finding);
  for (Finding& finding : findings) {
    const auto [first, last] = unclaimed.equal_range(KeyOf(finding));
    const auto same = std::find_if(
        first, last, [&](const auto& entry) { return IsCoveredBy(finding, *entry.second); });
    if (same == last) continue;
    finding.preexisting = true;
    unclaimed.erase(same);
  }
}

void MarkFaultsOfBase(const Sources& sources, const ProposedChange& change, const Sides& sides,
                      const History& history, Findings& findings) {
  Findings harmless;
  Findings suspects;
  for (Finding& fault : FaultsOf(*sides.base.ops, history, findings))
    (fault.severity == Severity::kInfo ? harmless : suspects).push_back(std::move(fault));
  MarkAsPreexisting(findings, harmless);
  if (suspects.empty() || !sides.blindness.base_gap.empty()) return;

  Findings confirmed = sides.base.reading.files.empty() || sides.base_files.is_gathered
                           ? suspects
                           : ConfirmFromGit(sources, *change.before, sides, history, suspects);
  // An op that the base seems to lack may have been in a file that was not read.
  if (sides.base_files.is_gathered || !FindFileOutsideGit(change, sides).empty())
    std::erase_if(confirmed, [](const Finding& fault) { return fault.rule == &kOpRemoved; });

  Findings unproved = findings;
  MarkAsPreexisting(unproved, suspects);
  MarkAsPreexisting(findings, confirmed);
  for (std::size_t index = 0; index < findings.size(); ++index) {
    if (!unproved[index].preexisting || findings[index].preexisting) continue;
    findings[index].details.push_back(
        {"base", "it may have this fault too, but its own files in git do not show that"});
  }
}

std::string FindFileOutsideGit(const ProposedChange& change, const Sides& sides) {
  for (const std::string& file : sides.today.reading.files) {
    const bool is_in_git = !sides.today.reading.files_from_disk.contains(file) &&
                           !change.after->IsUnversioned(file) && change.is_tracked(file);
    if (!is_in_git && !IsOfInstalledTensorFlow(file, sides.today.files.cpp)) return file;
  }
  for (const std::string& file : sides.base.reading.files) {
    const bool is_in_git =
        !sides.base.reading.files_from_disk.contains(file) && !change.before->IsUnversioned(file);
    if (!is_in_git && !IsOfInstalledTensorFlow(file, sides.base.files.cpp)) return file;
  }
  return "";
}

bool AreBaseOpsAllInGit(const Sources& sources, const ProposedChange& change,
                        const ProjectState& base) {
  if (UsesOnlyFilesInGit(*change.before, base.reading)) return true;
  const std::optional<ReadingFromGit> reading =
      ReadFromGit(sources, *change.before, base.files.ops, base.files.cpp);
  return reading && HaveSameSignatures(reading->ops, *base.ops) &&
         reading->undecided == MakeReading(*base.ops, base.reading).undecided;
}

}  // namespace opcompat
