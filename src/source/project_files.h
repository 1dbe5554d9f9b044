#pragma once

#include <optional>
#include <string>

#include "source/file_tree.h"

// Where a project keeps its op files when nothing says otherwise.
namespace opcompat {

// ops.pbtxt in `folder`, in data/ or in tensorflow/core/ops/.
std::optional<std::string> FindOpsFile(const FileTree& tree, const std::string& folder);

// The live history in `folder` or in compat/ there. Stale ones may lie next to it: the highest
// version wins, and a folder over a file.
std::optional<std::string> FindHistoryIn(const FileTree& tree, const std::string& folder);

// The live history beside `ops`, else that of the project in `folder`. `ops` may be any spelling.
std::optional<std::string> FindHistory(const FileTree& tree, const std::string& folder,
                                       const std::string& ops);

// Where a first history goes, so that FindHistory finds it.
std::string DefaultHistoryPath(const std::string& folder, const std::string& ops);

// Its name, or that of its folder, is one that histories have.
bool IsNamedLikeHistory(const std::string& path);

}  // namespace opcompat
