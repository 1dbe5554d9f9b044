#include "extract/preprocess/prelude.h"

#include <fmt/format.h>

#include <string_view>

#include "base/error.h"
#include "base/text.h"
#include "extract/tensorflow/tensorflow_macros.h"
#include "extract/text/lexer.h"

namespace opcompat {
namespace {

// These operators are disabled because untrusted source could use them to open arbitrary files.
constexpr std::string_view kDisarmedOperators = R"(
#define _Pragma(text)
#define __has_include(header) __opcompat_no_header
#define __has_include_next(header) __opcompat_no_header
#define __has_embed(...) __opcompat_no_header
)";

std::string DefineLine(const std::string& define) {
  const std::size_t equals = define.find('=');
  return fmt::format("#define {} {}\n", define.substr(0, equals),
                     equals == std::string::npos ? "1" : define.substr(equals + 1));
}

}  // namespace

bool IsValidDefine(const std::string& define) {
  return IsIdentifier(define.substr(0, define.find_first_of("(="))) &&
         !Trim(define).ends_with('\\') && define.find_first_of("\r\n") == std::string::npos &&
         LexedText(DefineLine(define)).unclosed_line == 0;
}

std::string DescribeInvalidDefine(const std::string& define) {
  return fmt::format("cannot define '{}': write NAME or NAME=VALUE, on one line",
                     Printable(define));
}

std::string MakePrelude(const std::vector<std::string>& defines) {
  std::string text = std::string(kDisarmedOperators) + StandInMacros();
  for (const std::string& define : defines) {
    if (!IsValidDefine(define)) throw Error("{}", DescribeInvalidDefine(define));
    text += DefineLine(define);
  }
  return text;
}

}  // namespace opcompat
