#pragma once

#include <string>
#include <string_view>

// Many kinds of file are called a model but hold no TensorFlow graph. If these functions recognise
// one, they throw an error that says what it is and what to give instead.
namespace opcompat {

// The file need not exist, since users name a checkpoint by the prefix that its files share.
void RefuseOtherFormatByName(const std::string& path);

void RefuseOtherFormatByContent(std::string_view bytes, const std::string& path);

// For a folder with no saved_model.pb. It always throws.
[[noreturn]] void RefuseFolder(const std::string& path);

}  // namespace opcompat
