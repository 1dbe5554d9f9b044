#pragma once

#include <optional>
#include <string>
#include <vector>

#include "source/file_tree.h"

// The default locations of a project's ops and history, used when no flag or config names them.
namespace opcompat {

// Whether the path ends in .pbtxt or .pb.
bool IsOpListFile(const std::string& path);

// ops.pbtxt in `folder`, in data/ and in tensorflow/core/ops/.
std::vector<std::string> UsualOpsPaths(const std::string& folder);
// Returns the first of UsualOpsPaths that is a file.
std::optional<std::string> FindOpsFile(const FileTree& tree, const std::string& folder);

// Returns the histories in `folder` and in its compat/ subfolder, highest rank first. The first is
// the live history, which opcompat uses, and the rest are stale. A higher version outranks a lower
// one, and a folder outranks a file of the same version. An empty folder ranks last.
std::vector<std::string> HistoriesIn(const FileTree& tree, const std::string& folder);
// Returns the first of HistoriesIn, which is the live history.
std::optional<std::string> FindHistoryIn(const FileTree& tree, const std::string& folder);

bool IsEmptyHistoryFolder(const FileTree& tree, const std::string& path);

// Returns the live history beside `ops`, or else that of the project in `folder`. `ops` may be any
// source spelling.
std::optional<std::string> FindHistory(const FileTree& tree, const std::string& folder,
                                       const std::string& ops);

// The different histories that FindHistory finds for these sources.
std::vector<std::string> FindHistories(const FileTree& tree, const std::string& folder,
                                       const std::vector<std::string>& ops);

// The one history of these sources, if they have any. Throws if they have several.
std::optional<std::string> FindSharedHistory(const FileTree& tree, const std::string& folder,
                                             const std::vector<std::string>& ops);

// Where a first history goes, so that FindHistory finds it.
std::string DefaultHistoryPath(const std::string& folder, const std::vector<std::string>& ops);

// Whether the name of the path, or of its folder, marks it as a history ("ops_history...").
bool IsNamedLikeHistory(const std::string& path);

// Whether the path is named like a list of ops or a history, and not like a model or an API
// definition.
bool IsNamedLikeOpList(const std::string& path);

// Whether it is the ops.pbtxt of a TensorFlow tree, and the C++ that it is generated from is there.
bool IsListBesideCpp(const FileTree& tree, const std::string& path);

}  // namespace opcompat
