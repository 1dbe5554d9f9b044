#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/index/graph_index.h"

// What a graph expects of the files that it reads.
namespace opcompat {

// A tensor that the restore op asks the checkpoint for.
struct RestoredTensor {
  // DT_INVALID if it is not known.
  pb::DataType dtype = pb::DT_INVALID;
  // The declared shape of the variable that takes the whole tensor, or null.
  const pb::TensorShapeProto* shape = nullptr;
  // True if the assignment checks that shape, or a signature relies on it.
  bool needs_shape = false;
};

// The key is the tensor's name in the checkpoint.
using RestoredTensors = std::map<std::string, RestoredTensor, std::less<>>;
RestoredTensors FindRestoredTensors(const GraphIndex& index);

// A node that runs and opens a file, whose path is that of an asset or a constant.
struct FileRead {
  NodeTally reader{};
  bool fills_table = false;
  // Null if the path is a constant.
  const Asset* asset = nullptr;
  std::string constant_path{};
};

std::vector<FileRead> FindFileReads(const GraphIndex& index);

}  // namespace opcompat
