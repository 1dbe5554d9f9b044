#pragma once

#include <google/protobuf/message.h>

#include <string>
#include <string_view>

#include "model/text_outline.h"

namespace opcompat {

// The file that holds a model's graphs.
struct ModelFile {
  // For a SavedModel's folder, the file in it.
  std::string path{};
  // An empty GraphDef, MetaGraphDef or SavedModel.
  const google::protobuf::Message* kind = nullptr;
  // The wire format, also of a text file.
  std::string bytes{};
  bool is_text = false;
  TextOutline outline{};
};

// From a file, a SavedModel's folder, or "-". The content decides the kind, not the name. Throws
// for whatever is no model, saying what it is if that can be told.
ModelFile ReadModelFile(const std::string& path);

// From the bytes of the file at `path`.
ModelFile ParseModelFile(std::string bytes, const std::string& path);

}  // namespace opcompat
