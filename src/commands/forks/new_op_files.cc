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

// If `wanted` is not null, a file must also name one of those ops.
std::vector<std::string> FindNewOpFiles(const TreePath& side, const TreePath& base,
                                        const CppOptions& options, const Registry* wanted) {
  std::vector<std::string> files;
  CollectNewCppFiles(*side.tree, side.path, *base.tree, base.path, files);
  std::erase_if(files, [&](const std::string& file) {
    const std::string text = side.tree->Read({file}).front();
    return !MentionsRegistration(text) || (wanted != nullptr && !QuotesAnyOp(text, *wanted)) ||
           !ExcludesMatching(options.excludes, *side.tree, side.path, NormalPath(file)).empty();
  });
  return files;
}

NewOpFiles AddOpsFromFiles(const ForkSide& base, const Sources& sources, const Registry* wanted,
                           ForkSide& side) {
  if (!side.top || !base.top) return {};
  CppOptions options = sources.options().cpp;
  // An unreadable op does not stop the run here, and is reported with its file.
  options.excluded_ops.clear();
  const FileTree& tree = *side.top->tree;
  const FoundOps found = ReadOpsOfEachFile(
      sources, tree, FindNewOpFiles(*side.top, *base.top, options, wanted), options);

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
    if (side.ops.Find(name) != nullptr) continue;
    ops.push_back(op.entry);
    files.insert(op.file);
  }
  result.count = files.size();
  ops.insert(ops.end(), side.ops.ops().begin(), side.ops.ops().end());
  ops.insert(ops.end(), side.ops.duplicates().begin(), side.ops.duplicates().end());
  side.ops = Registry(side.ops.label(), std::move(ops), side.ops.unread());
  return result;
}

}  // namespace

NewOpFiles AddOpsOfNewFiles(const ForkSide& base, const Sources& sources, ForkSide& fork) {
  return AddOpsFromFiles(base, sources, nullptr, fork);
}

NewOpFiles AddForksOpsOfNewFiles(const ForkSide& base, const Registry& fork, const Sources& sources,
                                 ForkSide& upstream) {
  std::vector<OpEntry> lacking = fork.ops();
  std::erase_if(lacking,
                [&](const OpEntry& op) { return upstream.ops.Find(op.name()) != nullptr; });
  if (lacking.empty()) return {};
  const Registry wanted("", std::move(lacking));
  return AddOpsFromFiles(base, sources, &wanted, upstream);
}

}  // namespace opcompat
