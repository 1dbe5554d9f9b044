#pragma once

#include <optional>
#include <string>
#include <string_view>

// The strings and numbers in the specs of an op. Each function returns nullopt for text that
// TensorFlow would refuse.
namespace opcompat {

inline constexpr std::string_view kSpecBlanks = " \t\n\v\f\r";

// Consumes a string in single or double quotes from the front of `text`, and resolves its escapes.
std::optional<std::string> TakeSpecString(std::string_view& text);

// These take a whole word. They are defined for int32, int64, their unsigned twins, float and
// double.
template <typename Number>
std::optional<Number> ParseSpecNumber(std::string_view word);

}  // namespace opcompat
