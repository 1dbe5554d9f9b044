#pragma once

#include <string>
#include <string_view>

// Many files are called a model and hold no TensorFlow graph. Each of these throws, saying what the
// file is and what to give instead, if it can tell.
namespace opcompat {

// The file need not exist: a checkpoint is named by the start of its files' names.
void RefuseOtherFormatByName(const std::string& path);

void RefuseOtherFormatByContent(std::string_view bytes, const std::string& path);

// For a folder with no saved_model.pb. It always throws.
[[noreturn]] void RefuseFolder(const std::string& path);

}  // namespace opcompat
