#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opcompat {

// Returns the `primaryLocationLineHash` that GitHub's upload-sarif action computes for each line of
// a file, such as "c129715d7a2bc9a3:1". Empty if the bytes are not UTF-8.
std::vector<std::string> LineHashesOf(std::string_view bytes);

}  // namespace opcompat
