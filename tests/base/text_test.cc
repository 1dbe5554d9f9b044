#include "base/text.h"

#include "support/catch.h"

namespace opcompat {

TEST_CASE("Printable escapes control bytes and invalid UTF-8 and keeps other text") {
  CHECK(Printable("a\nb\x1b[0m") == "a\\nb\\x1b[0m");
  CHECK(Printable("caf\xc3\xa9") == "caf\xc3\xa9");
  CHECK(Printable("caf\xe9") == "caf\\xe9");
  CHECK(Printable("\xc2\x9b") == "\\xc2\\x9b");
  CHECK(Printable("\xe2\x80\x8f \xe2\x80\xa8 \xd8\x9c") == "\\u200f \\u2028 \\u061c");
}

TEST_CASE("Abbreviate cuts between characters") {
  CHECK(Abbreviate("abc", 3) == "abc");
  CHECK(Abbreviate("a\xc3\xa9z", 2) == "a...");
}

TEST_CASE("DidYouMean offers only a near name") {
  const std::vector<std::string> names{"MatMul", "Mul", "Conv2D"};
  CHECK(DidYouMean("matmul", names) == "; did you mean 'MatMul'?");
  CHECK(DidYouMean("Conv2", names) == "; did you mean 'Conv2D'?");
  CHECK(DidYouMean("Transpose", names).empty());
}

TEST_CASE("ShellQuote keeps a word one word") {
  CHECK(ShellQuote("data/ops.pbtxt") == "data/ops.pbtxt");
  CHECK(ShellQuote("Addons>Gelu") == "'Addons>Gelu'");
  CHECK(ShellQuote("it's") == "'it'\\''s'");
  CHECK(ShellQuote("") == "''");
}

TEST_CASE("ErrorAt puts the caret under the character after tabs and accents") {
  CHECK(std::string(ErrorAt("f", "one\r\n\t\xc3\xa9 x y\r\n", 9, "bad").what()) ==
        "f:2:4: bad\n   \xc3\xa9 x y\n     ^");
}

}  // namespace opcompat
