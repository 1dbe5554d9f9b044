#pragma once

#include <string>

#include "model/model_file.h"

namespace opcompat {

// Throws if writing to `out` would change the model in `file`.
void RefuseToOverwrite(const ModelFile& file, const std::string& out);

// Writes the model to `out`, whole or not at all, and never over the files that it came from. The
// format stays, unless the extension of `out` asks for the other. A SavedModel goes to a new folder
// with a copy of its other files, unless `out` ends in .pb or .pbtxt. Gives the file's path.
std::string WriteModel(const ModelFile& file, const std::string& out);

}  // namespace opcompat
