#include "source/cpp_reader.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/installation.h"
#include "base/text.h"
#include "extract/extract.h"
#include "extract/extract_rules.h"
#include "source/bundled_releases.h"
#include "source/cpp_tree.h"

namespace opcompat {
namespace {

// The C++ files below a folder, and the links to folders, which are not followed. What is hidden
// is passed over.
void ListCpp(const FileTree& tree, const std::string& folder, std::vector<FileTree::Entry>& found) {
  for (FileTree::Entry& entry : tree.List(folder)) {
    const bool is_folder = entry.kind == FileTree::Kind::kFolder;
    if (entry.path[entry.path.rfind('/') + 1] == '.') continue;
    if (is_folder && !entry.is_link) {
      ListCpp(tree, entry.path, found);
    } else if (is_folder || IsCppFile(entry.path)) {
      found.push_back(std::move(entry));
    }
  }
}

bool IsTestFile(const std::filesystem::path& path) {
  const std::string stem = path.stem();
  return stem.ends_with("_test") || stem.ends_with("_unittest");
}

bool MatchesPartOf(std::string glob, const std::string& path) {
  while (glob.ends_with('/')) glob.pop_back();
  if (glob.starts_with("./")) glob.erase(0, 2);
  return GlobMatches("*/" + glob + "/*", "/" + path + "/");
}

std::vector<SourceTree::Path> IncludeFolders(const CppOptions& options) {
  std::vector<SourceTree::Path> folders;
  for (const std::string& folder : options.include_folders)
    folders.push_back(CppTree::Absolute(folder));
  return folders;
}

SourceTree::Path RegularFile(const CppTree& tree, const SourceTree::Path& path) {
  const std::optional<SourceTree::Path> file = tree.Locate(path);
  if (file && IsCppFile(file->native())) return *file;
  throw Error("cannot read {}: it is not a regular C++ file, or a link to one", tree.Display(path));
}

}  // namespace

bool HoldsCpp(const FileTree& tree, const std::string& path) {
  if (tree.KindOf(path) != FileTree::Kind::kFolder) return IsCppFile(path);
  std::vector<FileTree::Entry> found;
  ListCpp(tree, path, found);
  return std::ranges::any_of(
      found, [](const FileTree::Entry& entry) { return entry.kind == FileTree::Kind::kFile; });
}

CppSources CppReader::Select(const FileTree& tree, const std::string& path, const CppTree& view,
                             std::string_view macro) {
  CppSources sources{view, {}, IncludeFolders(options_), options_.defines};
  if (tree.KindOf(path) != FileTree::Kind::kFolder) {
    sources.files.push_back(
        RegularFile(view, CppTree::Absolute(ParentOf(path)) / FileNameOf(path)));
    return sources;
  }
  const SourceTree::Path folder = CppTree::Absolute(path);
  std::vector<FileTree::Entry> entries;
  ListCpp(tree, path, entries);
  Findings skipped;
  for (const FileTree::Entry& entry : entries) {
    const SourceTree::Path whole = folder / SourceTree::Path(entry.path).lexically_proximate(path);
    const auto skip = [&](std::string_view reason) {
      skipped.push_back(MakeFinding(kSourceSkipped, "", "", fmt::format("not read: {}", reason),
                                    {view.Display(whole)}));
    };
    const bool is_excluded = std::ranges::any_of(options_.excludes, [&](const std::string& glob) {
      return MatchesPartOf(glob, view.FromRoot(whole));
    });
    if (entry.kind == FileTree::Kind::kFolder) {
      if (!is_excluded) skip("it is a link to a folder");
    } else if (!is_excluded && !IsTestFile(whole)) {
      sources.files.push_back(RegularFile(view, whole));
    } else if (const auto file = view.Locate(whole);
               file && view.Read(*file).find(macro) != std::string::npos) {
      skip(is_excluded ? "it is excluded" : "it is a test");
    }
  }
  Report(std::move(skipped));
  return sources;
}

std::vector<OpEntry> CppReader::ReadOps(const FileTree& tree, const std::string& path) {
  const CppTree view(tree, path, IncludeFolders(options_));
  ExtractedOps extracted = ExtractOps(Select(tree, path, view, "REGISTER_OP("), Classes());
  Report(std::move(extracted.findings));
  return std::move(extracted.ops);
}

std::vector<KernelEntry> CppReader::ReadKernels(const FileTree& tree, const std::string& path) {
  const CppTree view(tree, path, IncludeFolders(options_));
  ExtractedKernels extracted = ExtractKernels(Select(tree, path, view, "REGISTER_KERNEL_BUILDER("));
  Report(std::move(extracted.findings));
  return std::move(extracted.kernels);
}

void CppReader::Report(Findings findings) {
  const std::scoped_lock lock(mutex_);
  for (Finding& finding : findings) options_.on_finding(std::move(finding));
}

const TypeClasses& CppReader::Classes() {
  const std::scoped_lock lock(mutex_);
  if (!classes_) {
    BundledReleases releases(BundledFile("releases.pb"));
    classes_ = TypeClassesOf(releases.OpsOf(
        options_.release.empty() ? releases.all().back() : releases.Find(options_.release)));
  }
  return *classes_;
}

}  // namespace opcompat
