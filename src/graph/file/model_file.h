#pragma once

#include <google/protobuf/message.h>

#include <optional>
#include <string>
#include <string_view>

#include "graph/file/text_outline.h"

namespace opcompat {

// The file that holds a model's graphs.
struct ModelFile {
  // If the user named a SavedModel's folder, this is the file in it.
  std::string path{};
  // The type of the message, as an empty GraphDef, MetaGraphDef or SavedModel.
  const google::protobuf::Message* kind = nullptr;
  // The message in protobuf's wire format. A text file is converted to it.
  std::string bytes{};
  bool is_text = false;
  // Set for a model that is judged before it is written.
  std::optional<bool> is_written_as_text{};
  // True if `bytes` no longer hold the message that was read.
  bool is_edited = false;
  TextOutline outline{};
};

// Reads a file, a SavedModel's folder, or standard input for "-". The content decides the kind of
// model, not the name. Throws for anything else, and says what the file is if it can tell.
ModelFile ReadModelFile(const std::string& path);

// The same, for bytes that were read from `path`.
ModelFile ParseModelFile(std::string bytes, const std::string& path);

}  // namespace opcompat
