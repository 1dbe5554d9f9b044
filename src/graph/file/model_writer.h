#pragma once

#include <optional>
#include <string>

#include "graph/file/model_file.h"

namespace opcompat {

// The folder that has a SavedModel's variables and assets. Nothing for any other model.
std::optional<std::string> SavedModelFolderOf(const ModelFile& file);

// Whether WriteModel gives `out` the text format.
bool IsWrittenAsText(const ModelFile& file, const std::string& out);

// Throws unless the whole model can go to `out`, which for a SavedModel is a new or empty folder.
void CheckModelDestination(const ModelFile& file, const std::string& out);

// Writes the model to `out` atomically, and returns the path of the file. The format stays binary
// or text, unless the extension of `out` asks for the other one. A SavedModel is written to a new
// folder, with a copy of its other files, unless `out` ends in .pb or .pbtxt. An edited one
// gets no fingerprint.
std::string WriteModel(const ModelFile& file, const std::string& out);

}  // namespace opcompat
