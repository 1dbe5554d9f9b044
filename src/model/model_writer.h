#pragma once

#include <string>

#include "model/model_file.h"

namespace opcompat {

// Throws if writing to `out` would change the model in `file`.
void RefuseToOverwrite(const ModelFile& file, const std::string& out);

// Writes the model to `out` atomically, and returns the path of the file. It never overwrites the
// files that the model came from. The format stays binary or text, unless the extension of `out`
// asks for the other one. A SavedModel is written to a new folder, with a copy of its other files,
// unless `out` ends in .pb or .pbtxt.
std::string WriteModel(const ModelFile& file, const std::string& out);

}  // namespace opcompat
