#include "base/tsv.h"

#include "support/catch.h"

namespace opcompat {
namespace {

TEST_CASE("a tab-separated file is read by column name, with its empty cells") {
  const std::vector<TsvRow> rows{{{"a", "1"}, {"b", ""}}, {{"a", ""}, {"b", "x y"}}};
  CHECK(ParseTsv("a\tb\n1\t\n\tx y\n", "t.tsv", {"b"}) == rows);
  CHECK(ParseTsv("a\tb\r\n1\t\r\n\tx y", "t.tsv") == rows);
}

TEST_CASE("a tab-separated file with a missing column or cell is refused") {
  CHECK(ErrorOf([] { ParseTsv("", "t.tsv"); }) == "t.tsv: the file is empty");
  CHECK(ErrorOf([] { ParseTsv("a\n1\n", "t.tsv", {"b"}); }) ==
        "t.tsv:1: the column 'b' is missing");
  CHECK(ErrorOf([] { ParseTsv("a\tb\n1\t2\n3\n", "t.tsv"); }) ==
        "t.tsv:3: expected 2 tab-separated cells, but found 1");
}

}  // namespace
}  // namespace opcompat
