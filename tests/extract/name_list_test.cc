#include "extract/name_list.h"

#include "support/catch.h"

namespace opcompat {
namespace {

// "title: name@line ...|" for each section.
std::string ListOutline(std::string_view text) {
  std::string outline;
  for (const NameList::Section& section : ReadNameList(text, "ops.def").sections) {
    outline += section.title + ":";
    for (const NameList::Entry& entry : section.entries)
      outline += fmt::format(" {}@{}", entry.name, entry.line);
    outline += "|";
  }
  return outline;
}

}  // namespace

TEST_CASE("an X-macro list has any macro name, and sections under comments") {
  CHECK(ListOutline("#ifndef OP\n#error \"Define OP\"\n#endif\n// OP(NAME, CLASS)\n"
                    "OP(Abs, AbsFactory)\n// a remark\nOTHER(\"Add\",\n  f(1, 2));\n\n// OP(Gone, "
                    "X)\nOP(kind::Cos) OP(Exp)\n"
                    "\n// ---\n// Custom ops\nOP(All, X)\n#undef OP\n") ==
        ": Abs@5 Add@7 Cos@11 Exp@11|Custom ops: All@15|");
}

TEST_CASE("a plain list has one name a line, however it was saved") {
  CHECK(
      ListOutline(
          "\xef\xbb\xbf# Mine\r\nAbs\r\n\tAddons>Gelu  # don't\r\n\r\nCos\r\n\r\n# More\r\nAll") ==
      ": Abs@2 Addons>Gelu@3 Cos@5|More: All@8|");
}

TEST_CASE("a list with anything else in it is refused") {
  CHECK(ErrorOf([] { ReadNameList("Abs\nAdd Cos\n", "a.txt"); }) ==
        "a.txt:2: expected an op's name, or a call like OP(Name, ...), but found 'Add Cos'");
  CHECK_CONTAINS(ErrorOf([] { ReadNameList("OP(Abs, X)\nOP(Add,", "a.def"); }),
                 "a.def:2: expected");
  CHECK(ErrorOf([] { ReadNameList("// nothing\n", "a.def"); }) == "a.def: the list has no entries");
}

}  // namespace opcompat
