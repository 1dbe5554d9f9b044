#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace opcompat {

// A failure that prevents a command from completing. The message is shown to the user.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// Returns an error that reads "path:line:column: message" for byte `offset` of `text`, followed by
// the source line with a caret under that byte.
Error ErrorAt(std::string_view path, std::string_view text, std::size_t offset,
              std::string_view message);

// "cannot <action> <object>: <the reason in errno>".
Error SystemError(std::string_view action, std::string_view object);

}  // namespace opcompat
