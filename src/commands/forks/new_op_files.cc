#include "commands/forks/new_op_files.h"

#include <set>
#include <utility>

#include "base/text.h"
#include "extract/extract_rules.h"
#include "gate/baseline/ops_in_files.h"

namespace opcompat {
namespace {

bool IsFolderOfTests(const std::string& path) {
  static const std::set<std::string> kNames{"test", "tests", "testdata", "examples", "g3doc"};
  return kNames.contains(FileNameOf(path));
}

// Collects the C++ files below `folder` that are not below `base_folder` too.
void CollectNewCppFiles(const FileTree& tree, const std::string& folder, const FileTree& base,
                        const std::string& base_folder, std::vector<std::string>& files) {
  for (const FileTree::Entry& entry : tree.List(folder)) {
    if (entry.is_link || IsHiddenName(entry.path)) continue;
    const std::string in_base = JoinPath(base_folder, FileNameOf(entry.path));
    if (entry.kind == FileTree::Kind::kFolder) {
      if (!IsFolderOfTests(entry.path) && !entry.path.ends_with("tensorflow/core/ops"))
        CollectNewCppFiles(tree, entry.path, base, in_base, files);
    } else if (IsCppFile(entry.path) && !IsCppTest(entry.path) && !base.Has(in_base)) {
      files.push_back(entry.path);
    }
  }
}

std::vector<std::string> FindNewOpFiles(const TreePath& fork, const TreePath& base,
                                        const CppOptions& options) {
  std::vector<std::string> files;
  CollectNewCppFiles(*fork.tree, fork.path, *base.tree, base.path, files);
  std::erase_if(files, [&](const std::string& file) {
    return !MentionsRegistration(fork.tree->Read({file}).front()) ||
           !ExcludesMatching(options.excludes, *fork.tree, fork.path, NormalPath(file)).empty();
  });
  return files;
}

}  // namespace

NewOpFiles AddOpsOfNewFiles(const ForkSide& base, const Sources& sources, ForkSide& fork) {
  if (!fork.top || !base.top) return {};
  CppOptions options = sources.options().cpp;
  // An unreadable op does not stop the run here, and is reported with its file.
  options.excluded_ops.clear();
  const FileTree& tree = *fork.top->tree;
  const FoundOps found =
      ReadOpsOfEachFile(sources, tree, FindNewOpFiles(*fork.top, *base.top, options), options);

  NewOpFiles result;
  for (const auto& [file, error] : found.errors) {
    Finding& finding = result.findings.emplace_back(
        MakeFinding(kSourceSkipped, "", "",
                    "this new file was not read: " + std::string(Split(error, '\n').at(0)),
                    {tree.Label(file)}));
    finding.severity = Severity::kWarning;
    finding.fix = "Make it readable with -I or -D, or leave it out with --exclude.";
  }
  std::vector<OpEntry> ops;
  std::set<std::string> files;
  for (const auto& [name, op] : found.ops) {
    if (fork.ops.Find(name) != nullptr) continue;
    ops.push_back(op.entry);
    files.insert(op.file);
  }
  result.count = files.size();
  ops.insert(ops.end(), fork.ops.ops().begin(), fork.ops.ops().end());
  ops.insert(ops.end(), fork.ops.duplicates().begin(), fork.ops.duplicates().end());
  fork.ops = Registry(fork.ops.label(), std::move(ops), fork.ops.unread());
  return result;
}

}  // namespace opcompat
