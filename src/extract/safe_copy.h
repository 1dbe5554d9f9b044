#pragma once

#include <string>
#include <string_view>

#include "extract/source_file.h"

// The preprocessor never sees the user's files, only copies that are written anew from their
// tokens. A copy includes nothing but other copies, has no #error, #line or foreign #pragma, and
// says in its output what the preprocessor could not know.
namespace opcompat {

// `kProbeMark(file, line, (condition))` stands before each #if that is reached. The names that
// are left in the condition are those of undefined macros.
inline constexpr std::string_view kProbeMark = "__opcompat_if";
// In a probe, stands for a __has_include whose header was not found.
inline constexpr std::string_view kNoHeaderMark = "__opcompat_no_header";
// Replaces an #include whose file was not found.
inline constexpr std::string_view kMissingIncludeMark = "__opcompat_missing";
// Replaces a literal that is never closed.
inline constexpr std::string_view kBrokenMark = "__opcompat_broken";

// The name by which other copies include the copy of `file`: its number and ".h".
std::string CopyName(const SourceFile& file);

// Its lines keep their numbers.
std::string SafeCopy(const SourceFile& file);

}  // namespace opcompat
