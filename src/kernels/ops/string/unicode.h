#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The reference kernels' reading and writing of Unicode text.
namespace opcompat::kernels {

// The last two are big-endian.
enum class UnicodeForm { kUtf8, kUtf16, kUtf32 };

// False for a surrogate, and for a number outside Unicode's range.
bool IsUnicodeScalar(std::int64_t code);

// `code` must be a scalar value.
void AppendCodePoint(std::string& text, std::int64_t code, UnicodeForm form);

// Removes the first character from `text`, which is not empty. If it is ill-formed, gives nothing,
// and removes as much as could start a character, or else one code unit.
std::optional<std::int64_t> TakeCodePoint(std::string_view& text, UnicodeForm form);

}  // namespace opcompat::kernels
