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
  for (const std::string& folder : options.include_folders) folders.emplace_back(RealPath(folder));
  return folders;
}

// The files of one source that are to be read.
class Selection {
 public:
  // A file that is left out is worth a finding if it holds `macro`.
  Selection(const FileTree& tree, const std::string& path, const CppOptions& options,
            std::string_view macro)
      : view_(tree, path, IncludeFolders(options)),
        sources_{view_, {}, IncludeFolders(options), options.defines} {
    if (tree.KindOf(path) != FileTree::Kind::kFolder) {
      Take(JoinPath(RealPath(ParentOf(path)), FileNameOf(path)));
      return;
    }
    const SourceTree::Path folder = RealPath(path);
    std::vector<FileTree::Entry> entries;
    ListCpp(tree, path, entries);
    for (const FileTree::Entry& entry : entries) {
      const SourceTree::Path whole =
          folder / SourceTree::Path(entry.path).lexically_proximate(path);
      const bool is_excluded = std::ranges::any_of(options.excludes, [&](const std::string& glob) {
        return MatchesPartOf(glob, view_.FromRoot(whole));
      });
      if (entry.kind == FileTree::Kind::kFolder) {
        if (!is_excluded)
          Skip(whole, "it is a link to a folder, or a submodule that is not checked out");
      } else if (!is_excluded && !IsTestFile(whole)) {
        Take(whole);
      } else if (Holds(whole, macro)) {
        Skip(whole, is_excluded ? "it is excluded" : "it is a test");
      }
    }
  }

  const CppSources& sources() const { return sources_; }
  const Findings& skipped() const { return skipped_; }

 private:
  void Take(const SourceTree::Path& path) {
    const std::optional<SourceTree::Path> file = view_.Locate(path);
    if (!file || !IsCppFile(file->native())) {
      throw Error(
          "cannot read {}: it is neither a regular C++ file nor a link to one; leave it out with "
          "--exclude",
          view_.Display(path));
    }
    sources_.files.push_back(*file);
  }

  void Skip(const SourceTree::Path& path, std::string_view reason) {
    const std::string name = view_.Display(path);
    skipped_.push_back(MakeFinding(kSourceSkipped, "", "",
                                   fmt::format("{} was not read: {}", FileNameOf(path), reason),
                                   {name}));
  }

  bool Holds(const SourceTree::Path& path, std::string_view text) const {
    const std::optional<SourceTree::Path> file = view_.Locate(path);
    return file && IsCppFile(file->native()) && view_.Read(*file).find(text) != std::string::npos;
  }

  CppTree view_;
  CppSources sources_;
  Findings skipped_;
};

}  // namespace

bool HoldsCpp(const FileTree& tree, const std::string& path) {
  if (tree.KindOf(path) != FileTree::Kind::kFolder) return IsCppFile(path);
  std::vector<FileTree::Entry> found;
  ListCpp(tree, path, found);
  return std::ranges::any_of(
      found, [](const FileTree::Entry& entry) { return entry.kind == FileTree::Kind::kFile; });
}

ExtractedOps CppReader::ReadOps(const FileTree& tree, const std::string& path) {
  const Selection selection(tree, path, options_, "REGISTER_OP(");
  ExtractedOps extracted = ExtractOps(selection.sources(), Classes());
  Append(extracted.findings, selection.skipped());
  return extracted;
}

ExtractedKernels CppReader::ReadKernels(const FileTree& tree, const std::string& path) const {
  const Selection selection(tree, path, options_, "REGISTER_KERNEL_BUILDER(");
  ExtractedKernels extracted = ExtractKernels(selection.sources());
  Append(extracted.findings, selection.skipped());
  return extracted;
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
    AddForkDtypes(options_.defines, *classes_);
  }
  return *classes_;
}

}  // namespace opcompat
