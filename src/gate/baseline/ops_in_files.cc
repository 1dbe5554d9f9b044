#include "gate/baseline/ops_in_files.h"

#include <algorithm>

#include "base/text.h"
#include "source/project_files.h"

namespace opcompat {
namespace {

bool MayHoldOps(const std::string& path) {
  if (IsCppFile(path)) return !IsCppTest(path);
  // Binary files are read only if they are named like a list of ops. Most others are models, which
  // are large and may parse as an OpList by accident.
  return IsTextPath(path) || IsNamedLikeOpList(path);
}

void CollectFiles(const FileTree& tree, const FileTree::Entry& entry,
                  std::vector<std::string>& files) {
  if (entry.kind == FileTree::Kind::kFile) {
    if (!entry.is_link && MayHoldOps(entry.path) && !tree.IsUnversioned(entry.path))
      files.push_back(entry.path);
  } else if (!entry.is_link && !tree.IsUnversioned(entry.path)) {
    for (const FileTree::Entry& inner : tree.List(entry.path)) {
      if (!IsHiddenName(inner.path)) CollectFiles(tree, inner, files);
    }
  }
}

std::vector<OpEntry> ReadOpsOfFile(const Sources& sources, const FileTree& tree,
                                   const std::string& path, const CppOptions& options) {
  if (!IsCppFile(path)) return sources.LoadHistory(tree, path).Latest().ops();
  CppReading unused;
  return sources.cpp_reader().ReadOps(tree, path, options, unused);
}

}  // namespace

std::vector<std::string> FilesThatMayHoldOps(const FileTree& tree, const std::string& path) {
  std::vector<std::string> files;
  if (tree.Has(path)) CollectFiles(tree, {path, tree.KindOf(path)}, files);
  return files;
}

bool MentionsRegistration(std::string_view text) {
  return text.find("REGISTER_OP") != std::string_view::npos ||
         text.find("TF_NewOpDefinitionBuilder") != std::string_view::npos;
}

bool QuotesAnyOp(std::string_view text, const Registry& ops) {
  return std::ranges::any_of(Split(text, '"'),
                             [&](std::string_view piece) { return ops.Find(piece) != nullptr; });
}

FoundOps ReadOpsOfEachFile(const Sources& sources, const FileTree& tree,
                           const std::vector<std::string>& files, const CppOptions& options) {
  FoundOps found;
  for (const std::string& file : files) {
    try {
      for (OpEntry& entry : ReadOpsOfFile(sources, tree, ShortPath(file), options)) {
        std::string name = entry.name();
        found.ops.try_emplace(std::move(name), FoundOps::Op{std::move(entry), file});
      }
    } catch (const MissingGitData&) {
      if (MayHoldOps(file)) throw;
    } catch (const Error& error) {
      // Any other text proto that fails to parse is assumed to be a model or a config.
      if (IsCppFile(file) || IsNamedLikeOpList(file)) found.errors.emplace(file, error.what());
    }
  }
  return found;
}

}  // namespace opcompat
