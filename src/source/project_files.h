#pragma once

#include <optional>
#include <string>
#include <vector>

#include "source/file_tree.h"

// Where a project keeps its op files when nothing says otherwise.
namespace opcompat {

// Whether the path ends in .pbtxt or .pb.
bool IsOpListFile(const std::string& path);

// ops.pbtxt in `folder`, in data/ and in tensorflow/core/ops/.
std::vector<std::string> UsualOpsPaths(const std::string& folder);
// The first of them that is there.
std::optional<std::string> FindOpsFile(const FileTree& tree, const std::string& folder);

// The histories in `folder` and in compat/ there. The live one comes first, and the stale ones that
// it outranks follow. A higher version outranks a lower one, and a folder a file of the same
// version, but an empty folder outranks nothing.
std::vector<std::string> HistoriesIn(const FileTree& tree, const std::string& folder);
// The live one.
std::optional<std::string> FindHistoryIn(const FileTree& tree, const std::string& folder);

bool IsEmptyHistoryFolder(const FileTree& tree, const std::string& path);

// The live history beside `ops`, else that of the project in `folder`. `ops` may be any spelling.
std::optional<std::string> FindHistory(const FileTree& tree, const std::string& folder,
                                       const std::string& ops);

// Where a first history goes, so that FindHistory finds it.
std::string DefaultHistoryPath(const std::string& folder, const std::string& ops);

// Its name, or that of its folder, is one that histories have.
bool IsNamedLikeHistory(const std::string& path);

// Its name is one that a list of ops or a history has, unlike that of a model or an API definition.
bool IsNamedLikeOpList(const std::string& path);

}  // namespace opcompat
