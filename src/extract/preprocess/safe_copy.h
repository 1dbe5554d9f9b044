#pragma once

#include <string>
#include <string_view>

#include "extract/text/source_file.h"

// The preprocessor never sees the user's files, only sanitised copies that are regenerated from
// their tokens. A copy includes only other copies. It drops the original's #error and #line
// directives, and every #pragma except once, push_macro and pop_macro. It also contains the markers
// below, which show in the output where a macro or a header was missing.
namespace opcompat {

// A "probe", `kProbeMark(file, line, (condition))`, is inserted before each #if. It appears in the
// output if that #if is evaluated, and any names left in its condition are undefined macros.
inline constexpr std::string_view kProbeMark = "__opcompat_if";
// In a probe, stands for a __has_include whose header was not found.
inline constexpr std::string_view kNoHeaderMark = "__opcompat_no_header";
// Replaces an #include whose file was not found.
inline constexpr std::string_view kMissingIncludeMark = "__opcompat_missing";
// Replaces a literal that is never closed.
inline constexpr std::string_view kBrokenMark = "__opcompat_broken";

// If the macro of this name is defined, the #if or #elif on that line goes the other way.
std::string InversionMacro(int file, int line);

// The name by which other copies include the copy of `file`: its number and ".h".
std::string CopyName(const SourceFile& file);

// Returns the sanitised text of `file`, with #line directives that preserve its line numbers.
std::string SafeCopy(const SourceFile& file);

}  // namespace opcompat
