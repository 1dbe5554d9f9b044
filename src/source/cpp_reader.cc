#include "source/cpp_reader.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "extract/extract.h"
#include "extract/extract_rules.h"
#include "source/cpp_tree.h"

namespace opcompat {
namespace {

bool HasCppBelow(const FileTree& tree, const std::string& folder) {
  const std::vector<FileTree::Entry> entries = tree.List(folder);
  const auto is_cpp = [](const FileTree::Entry& entry) {
    return entry.kind == FileTree::Kind::kFile && !IsHiddenName(entry.path) &&
           IsCppFile(entry.path);
  };
  const auto has_cpp = [&](const FileTree::Entry& entry) {
    return entry.kind == FileTree::Kind::kFolder && !entry.is_link && !IsHiddenName(entry.path) &&
           HasCppBelow(tree, entry.path);
  };
  return std::ranges::any_of(entries, is_cpp) || std::ranges::any_of(entries, has_cpp);
}

std::vector<std::string> GlobsMatchingPartOf(std::vector<std::string> globs,
                                             const std::string& path) {
  std::erase_if(globs, [&](std::string glob) {
    while (glob.ends_with('/')) glob.pop_back();
    if (glob.starts_with("./")) glob.erase(0, 2);
    return !GlobMatches("*/" + glob + "/*", "/" + path + "/");
  });
  return globs;
}

}  // namespace

// The files of one source that are to be read.
class CppReader::Selection {
 public:
  // Messages name files with `path` as the prefix. A skipped file is reported if it contains
  // `macro`.
  Selection(const FileTree& tree, const std::string& path, const CppOptions& options,
            CppReading& reading, std::string_view macro)
      : tree_(tree),
        options_(options),
        macro_(macro),
        view_(tree, path, options, reading),
        sources_{view_,        {}, view_.include_folders(), options.defines, options.excluded_ops,
                 options.cache} {}

  void TakeAll(const std::string& path) {
    if (tree_.KindOf(path) == FileTree::Kind::kFolder) {
      TakeFolder(tree_.Resolve(path));
    } else {
      TakeFile(JoinPath(tree_.Resolve(ParentOf(path)), FileNameOf(path)));
    }
  }

  const CppSources& sources() const { return sources_; }
  const SourceTree::Path& folder() const { return view_.folder(); }
  const Findings& skipped() const { return skipped_; }
  const std::set<std::string>& matched_excludes() const { return matched_excludes_; }

 private:
  // Links to folders are not followed, and hidden files and folders are skipped.
  void TakeFolder(const std::string& folder) {
    for (const FileTree::Entry& entry : tree_.List(folder)) {
      const bool is_folder = entry.kind == FileTree::Kind::kFolder;
      if (IsHiddenName(entry.path) || (!is_folder && !IsCppFile(entry.path))) continue;
      if (options_.versioned_only && tree_.IsUnversioned(entry.path)) continue;
      const std::vector<std::string> globs =
          GlobsMatchingPartOf(options_.excludes, view_.FromRoot(entry.path));
      matched_excludes_.insert(globs.begin(), globs.end());
      if (!globs.empty()) {
        PassOverExcluded(entry);
      } else if (is_folder && entry.is_link) {
        Skip(entry.path, "it is a link to a folder, or a submodule that is not checked out");
      } else if (is_folder) {
        TakeFolder(entry.path);
      } else if (!IsCppTest(entry.path)) {
        TakeFile(entry.path);
      } else if (HoldsMacro(entry.path)) {
        Skip(entry.path, "it is a test");
      }
    }
  }

  // Excluded files are read only to report them as skipped, so missing git data is not an error.
  void PassOverExcluded(const FileTree::Entry& entry) try {
    if (entry.kind == FileTree::Kind::kFile) {
      if (HoldsMacro(entry.path)) Skip(entry.path, "it is excluded");
    } else if (!entry.is_link) {
      TakeFolder(entry.path);
    }
  } catch (const MissingGitData&) {
    Skip(entry.path, "it is excluded");
  }

  void TakeFile(const SourceTree::Path& path) {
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

  // This uses a separate CppTree, so that a skipped file is not recorded as one that the ops depend
  // on.
  bool HoldsMacro(const std::string& path) const {
    CppReading unused;
    const CppTree view(tree_, path, {}, unused);
    const std::optional<SourceTree::Path> file = view.Locate(path);
    return file && IsCppFile(file->native()) && view.Read(*file).find(macro_) != std::string::npos;
  }

  const FileTree& tree_;
  const CppOptions& options_;
  std::string_view macro_;
  CppTree view_;
  CppSources sources_;
  Findings skipped_;
  std::set<std::string> matched_excludes_;
};

bool HoldsCpp(const FileTree& tree, const std::string& path) {
  return tree.KindOf(path) == FileTree::Kind::kFolder ? HasCppBelow(tree, path) : IsCppFile(path);
}

bool IsCppTest(const std::string& path) {
  const std::string stem = std::filesystem::path(path).stem();
  return stem.ends_with("_test") || stem.ends_with("_unittest");
}

std::vector<std::string> ExcludesMatching(const std::vector<std::string>& globs,
                                          const FileTree& tree, const std::string& source,
                                          const std::string& path) {
  CppReading unused;
  return GlobsMatchingPartOf(globs, CppTree(tree, source, {}, unused).FromRoot(path));
}

std::vector<OpEntry> CppReader::ReadOps(const FileTree& tree, const std::string& path,
                                        const CppOptions& options, CppReading& reading) {
  return ReadOpsOfFiles(tree, path, {path}, options, reading);
}

std::vector<OpEntry> CppReader::ReadOpsOfFiles(const FileTree& tree, const std::string& folder,
                                               const std::vector<std::string>& files,
                                               const CppOptions& options, CppReading& reading) {
  Selection selection(tree, folder, options, reading, "REGISTER_OP(");
  for (const std::string& file : files) selection.TakeAll(file);
  RecordUse(selection);
  const DtypeChooser::Choice choice = ChooseDtypes(selection, options, reading);
  ExtractedOps extracted = ExtractOps(selection.sources(), choice.dtypes);
  std::ranges::move(extracted.unread.hidden, std::back_inserter(reading.unread.hidden));
  std::ranges::move(extracted.unread.direct, std::back_inserter(reading.unread.direct));
  dtypes_.RecordUses(choice, extracted.class_uses);
  Append(reading.findings, std::move(extracted.findings));
  Append(reading.findings, selection.skipped());
  return std::move(extracted.ops);
}

std::vector<KernelEntry> CppReader::ReadKernels(const FileTree& tree, const std::string& path,
                                                const CppOptions& options, CppReading& reading) {
  Selection selection(tree, path, options, reading, "REGISTER_KERNEL_BUILDER(");
  selection.TakeAll(path);
  RecordUse(selection);
  ExtractedKernels extracted =
      ExtractKernels(selection.sources(), ChooseDtypes(selection, options, reading).dtypes);
  Append(reading.findings, std::move(extracted.findings));
  Append(reading.findings, selection.skipped());
  return std::move(extracted.kernels);
}

void CppReader::RecordUse(const Selection& selection) {
  const std::scoped_lock lock(mutex_);
  has_read_ = true;
  matched_excludes_.insert(selection.matched_excludes().begin(),
                           selection.matched_excludes().end());
}

DtypeChooser::Choice CppReader::ChooseDtypes(const Selection& selection, const CppOptions& options,
                                             CppReading& reading) {
  TreeHeaders headers = ReadTreeHeaders(selection.sources(), selection.folder());
  Append(reading.findings, std::exchange(headers.findings, {}));
  return dtypes_.Choose(std::move(headers), options);
}

}  // namespace opcompat
