#include "source/sources.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "compat/op_rules.h"
#include "pbtxt/archives.h"
#include "pbtxt/text_reader.h"
#include "release/release_file.h"
#include "runtime/runtime.h"
#include "source/git/tree.h"
#include "source/git/work_tree.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

TreePath LocateInRevision(const RevisionPath& spelling) {
  const auto repository = std::make_shared<const GitRepository>(".");
  return {std::make_shared<GitTree>(repository, repository->ResolveCommit(spelling.revision),
                                    spelling.revision),
          repository->PathOnDisk(spelling.path)};
}

std::string HintForMissing(const std::string& spelling) try {
  if (spelling == "installed")
    return "; to use that TensorFlow here, run 'opcompat capture installed -o NAME.release' first";
  if (FindWorkTree(".") && !SplitRevision(spelling) && GitRepository(".").FindCommit(spelling))
    return fmt::format("; for the ops at that revision, write {}:PATH", spelling);
  return GlobMatches("[12].[0-9]*", spelling) ? "; for the release, write tf:" + spelling : "";
} catch (const Error&) {
  return "";
}

History HistoryOfFiles(const std::string& label, std::vector<std::vector<OpEntry>> by_file) {
  History history(label, {});
  for (std::vector<OpEntry>& entries : by_file) history.Append(std::move(entries));
  return history;
}

// The message includes the first finding, which is the likely cause and is not shown elsewhere.
[[noreturn]] void RefuseEmptyCpp(const std::string& label, const CppReading& reading) {
  const Findings& findings = reading.findings;
  std::string cause = findings.empty() ? ""
                                       : fmt::format("\n{}: {}", ToString(findings[0].location),
                                                     findings[0].message);
  std::set<std::string> hidden, flags;
  for (const HiddenOp& op : reading.unread.hidden) {
    hidden.insert(op.name);
    for (const std::string& define : op.defines) flags.insert("-D " + ShellQuote(define));
  }
  if (!flags.empty()) {
    cause += fmt::format("\nundefined macros hide {}; try {}", Count(hidden.size(), "op"),
                         Join({flags.begin(), flags.end()}, " "));
  }
  throw NoOpsError("{}: empty: its C++ registers no ops{}", label, cause);
}

}  // namespace

std::vector<std::string> OpListFilesOf(const FileTree& tree, const std::string& path) {
  if (tree.KindOf(path) != FileTree::Kind::kFolder) return {path};
  std::vector<std::string> files;
  for (FileTree::Entry& entry : tree.List(path)) {
    // Editors and macOS leave hidden files beside the real ones.
    if (entry.kind == FileTree::Kind::kFile && entry.path.ends_with(".pbtxt") &&
        !IsHiddenName(entry.path)) {
      files.push_back(std::move(entry.path));
    }
  }
  return files;
}

TreePath Sources::Locate(const std::string& spelling) {
  if (spelling == "-" && std::exchange(has_read_standard_input_, true)) {
    throw Error("standard input can be read only once, so only one source can be '-'");
  }
  TreePath place{{std::shared_ptr<void>(), &Disk()}, spelling};
  if (spelling != "-" && !IsLibraryPath(spelling)) place.tree = FilesAround(spelling);
  if (place.tree->Has(spelling)) return place;
  if (const std::optional<RevisionPath> revision = SplitRevision(spelling)) {
    try {
      place = LocateInRevision(*revision);
    } catch (const Error&) {
      // If a runtime was meant, this throws an error that lists the known ones.
      if (ResemblesRuntimeSpelling(spelling)) FindRuntime(spelling);
      throw;
    }
    if (place.tree->Has(place.path)) return place;
  }
  throw Error("cannot read {}: No such file or directory{}", spelling, HintForMissing(spelling));
}

Catalog& Sources::releases() { return releases_ ? *releases_ : releases_.emplace(); }

const NamedRelease* Sources::FindRelease(const std::string& spelling) {
  if (const auto known = named_releases_.find(spelling); known != named_releases_.end())
    return &known->second;
  if (IsReleaseSpelling(spelling))
    return &named_releases_.emplace(spelling, releases().Find(spelling)).first->second;
  if (!IsReleasePath(spelling)) return nullptr;
  const TreePath place = Locate(spelling);
  if (place.tree->KindOf(place.path) == FileTree::Kind::kFolder) return nullptr;
  NamedRelease file =
      releases().AddFile(place.tree->Read({place.path}).front(), place.tree->Label(place.path));
  return &named_releases_.emplace(spelling, std::move(file)).first->second;
}

void Sources::NameRelease(const std::string& spelling, std::string_view bytes,
                          const std::string& origin) {
  NamedRelease named = releases().AddFile(bytes, spelling);
  named.notes.push_back(
      fmt::format("'{}' is TensorFlow {}, in {}.", spelling, named.release->version, origin));
  named_releases_.insert_or_assign(spelling, std::move(named));
}

std::vector<std::string> Sources::NotesOnReleases() const {
  std::vector<std::string> notes;
  std::vector<std::string> dated;
  const auto add_once = [](const std::string& text, std::vector<std::string>& list) {
    if (std::ranges::count(list, text) == 0) list.push_back(text);
  };
  for (const NamedRelease* named : loaded_releases_) {
    for (const std::string& note : named->notes) add_once(note, notes);
    if (!named->release->is_dated()) continue;
    std::erase(notes, named->release->Caveat());
    add_once(named->release->label, dated);
  }
  if (!dated.empty()) notes.push_back(DatedCaveat(dated));
  return notes;
}

std::vector<std::vector<OpEntry>> Sources::ReadEntries(
    const FileTree& tree, const std::vector<std::string>& paths) const {
  std::vector<std::string> labels;
  labels.reserve(paths.size());
  for (const std::string& path : paths) labels.push_back(tree.Label(path));
  std::vector<std::vector<OpEntry>> by_file(paths.size());
  tree.ReadEach(paths, [&](std::size_t index, std::string_view bytes) {
    by_file[index] = reader_.Read(bytes, labels[index]);
  });
  return by_file;
}

Sources::Loaded Sources::Load(const FileTree& tree, const std::string& path,
                              const CppOptions& options, CppReading& reading) const {
  const bool is_folder = tree.KindOf(path) == FileTree::Kind::kFolder;
  if (!is_folder && IsLibraryPath(path)) return {ReadLibraryOps(tree, path, options_.libraries)};
  if (!is_folder && IsReleasePath(path))
    return {OpsOfReleaseFile(tree.Read({path}).front(), tree.Label(path))};
  const std::vector<std::string> files = OpListFilesOf(tree, path);
  if (!(is_folder && IsNamedLikeHistory(path) && !files.empty()) && HoldsCpp(tree, path)) {
    std::vector<OpEntry> ops = cpp_reader_.ReadOps(tree, path, options, reading);
    if (ops.empty()) RefuseEmptyCpp(tree.Label(path), reading);
    RecordExcludedOps(ops);
    return {.entries = std::move(ops), .is_cpp = true};
  }
  if (const std::string ops = JoinPath(path, "ops.pbtxt");
      is_folder && std::ranges::binary_search(files, ops)) {
    throw Error("{} is not a history with a file for each op; did you mean {}?", tree.Label(path),
                tree.Label(ops));
  }
  std::vector<std::vector<OpEntry>> by_file = ReadEntries(tree, files);
  if (!is_folder && !IsNamedLikeHistory(path)) return {std::move(by_file.front())};
  return {.history = HistoryOfFiles(tree.Label(path), std::move(by_file))};
}

void Sources::Report(Findings findings) const {
  const std::scoped_lock lock(report_mutex_);
  for (Finding& finding : findings) options_.on_finding(std::move(finding));
}

Registry Sources::LoadRegistry(const FileTree& tree, const std::string& path) const {
  CppReading reading;
  Registry registry = LoadRegistry(tree, path, options_.cpp, reading);
  Report(std::move(reading.findings));
  return registry;
}

Registry Sources::LoadRegistry(const FileTree& tree, const std::string& path,
                               const CppOptions& options, CppReading& reading) const {
  Loaded loaded = Load(tree, path, options, reading);
  const std::string label = tree.Label(path);
  if (loaded.history ? loaded.history->ops().empty() : loaded.entries.empty())
    throw NoOpsError("{}: empty: it holds no ops", label);
  if (loaded.history) return loaded.history->Latest();
  return {label, std::move(loaded.entries),
          loaded.is_cpp ? std::make_shared<const UnreadOps>(std::exchange(reading.unread, {}))
                        : nullptr};
}

History Sources::LoadHistory(const FileTree& tree, const std::string& path) const {
  CppReading reading;
  Loaded loaded = Load(tree, path, options_.cpp, reading);
  if (loaded.history) return *std::move(loaded.history);
  if (!loaded.is_cpp) return {tree.Label(path), std::move(loaded.entries)};
  // In C++, a second registration of an op is a duplicate, and not a later version of it.
  const Registry registry(tree.Label(path), std::move(loaded.entries));
  for (const OpEntry& duplicate : registry.duplicates())
    reading.findings.push_back(ReportDuplicate(duplicate, registry));
  Report(std::move(reading.findings));
  return History(registry);
}

Registry Sources::LoadOneSource(const std::string& spelling) {
  if (const NamedRelease* named = FindRelease(spelling)) {
    loaded_releases_.push_back(named);
    std::vector<OpEntry> ops = named->release->contents->AllOps().ops();
    if (!named->HasPythonPackage()) {
      std::erase_if(ops, [&](const OpEntry& op) {
        return named->release->python_only_ops.contains(op.name());
      });
    }
    return {named->label, std::move(ops)};
  }
  const TreePath place = Locate(spelling);
  return LoadRegistry(*place.tree, place.path);
}

History Sources::LoadHistory(const std::string& spelling) {
  if (FindRelease(spelling) != nullptr) return History(LoadOneSource(spelling));
  const TreePath place = Locate(spelling);
  return LoadHistory(*place.tree, place.path);
}

pb::KernelList Sources::LoadKernels(const std::string& spelling) {
  const TreePath place = Locate(spelling);
  if (IsLibraryPath(place.path))
    return ReadLibraryKernels(*place.tree, place.path, options_.libraries);
  const std::string bytes = place.tree->Read({place.path}).front();
  const std::string label = place.tree->Label(place.path);
  pb::KernelList kernels;
  if (!IsBinaryPath(place.path)) {
    ParseText(TextFormatBody(bytes, label), label, kernels);
  } else if (!kernels.ParseFromString(bytes)) {
    RefuseArchive(bytes, label);
    throw Error("{}: not a binary KernelList, or cut off", label);
  }
  return kernels;
}

KernelSource Sources::LoadKernelSource(const std::string& spelling) {
  if (spelling != "-") {
    const TreePath place = Locate(spelling);
    const bool is_folder = place.tree->KindOf(place.path) == FileTree::Kind::kFolder;
    if (is_folder || HoldsCpp(*place.tree, place.path)) {
      CppReading reading;
      std::vector<KernelEntry> kernels =
          cpp_reader_.ReadKernels(*place.tree, place.path, options_.cpp, reading);
      Report(std::move(reading.findings));
      return {.kernels = std::move(kernels), .is_folder = is_folder};
    }
  }
  return {.kernels = KernelEntriesOf(LoadKernels(spelling), spelling),
          .is_whole_build = HasKernelsBesideOps(spelling)};
}

bool Sources::HasKernelsBesideOps(const std::string& spelling) {
  if (FindRelease(spelling) != nullptr) return true;
  if (spelling == "-") return false;
  const TreePath place = Locate(spelling);
  return IsLibraryPath(place.path) || HoldsCpp(*place.tree, place.path);
}

StoredHistory Sources::LoadStoredHistory(const std::string& path) const {
  const FileTree::Kind kind = Disk().KindOf(path);
  if (kind == FileTree::Kind::kMissing) {
    return {path, !std::filesystem::path(path).has_extension(), {}, History(path, {})};
  }
  const std::vector<std::string> paths = OpListFilesOf(Disk(), path);
  std::vector<std::string> contents = Disk().Read(paths);
  std::vector<std::vector<OpEntry>> by_file(paths.size());
  ParallelFor(paths.size(), [&](std::size_t index) {
    by_file[index] = reader_.Read(contents[index], Disk().Label(paths[index]));
  });
  StoredHistory stored{
      path, kind == FileTree::Kind::kFolder, {}, HistoryOfFiles(path, std::move(by_file))};
  for (std::size_t index = 0; index < paths.size(); ++index) {
    stored.files.push_back({paths[index], std::move(contents[index])});
  }
  return stored;
}

}  // namespace opcompat
