#include "report/escape.h"

#include "report/dtype_grid.h"
#include "report/html/html_page.h"
#include "support/catch.h"

namespace opcompat {

TEST_CASE("HTML and XML get no markup and no forbidden character") {
  CHECK(EscapeHtml("<a b=\"c\" d='e'>&") == "&lt;a b=&quot;c&quot; d=&#39;e&#39;&gt;&amp;");
  CHECK(EscapeHtml("a\n\x01\xff\xef\xbf\xbf é") == "a\\n\\x01\\xff\\uffff é");
}

TEST_CASE("Markdown text stays text") {
  const auto [text, escaped] = GENERATE(table<std::string, std::string>({
      {"T allows DT_HALF (now), 3.5", "T allows DT_HALF (now), 3.5"},
      {"_a_ *b* `c` [d](e) <f>", R"(\_a\_ \*b\* \`c\` \[d\](e) \<f\>)"},
      {"a|b\\|c\nd", R"(a\|b\\\|c\\nd)"},
      {"ask @all or a@b.org", "ask `@all` or `a@b.org`"},
      {"see http://a.b, WWW.c.d", "see `http://a.b,` `WWW.c.d`"},
      {"$x$ :smile: #12 a::b tf:2.19", "`$x$` `:smile:` `#12` a::b tf:2.19"},
      {"@a|`@b", "`@a`\\|`` `@b ``"},
      {"    - a", "\\- a"},
      {"1. a", "1\\. a"},
      {"/merge", "\\/merge"},
      {"# a", "\\# a"},
      {"", ""},
  }));
  CHECK(EscapeMarkdown(text) == escaped);
}

TEST_CASE("a code span cannot be closed from inside") {
  CHECK(MarkdownCode("a|b") == "`a|b`");
  CHECK(MarkdownCode("a``b\n") == "```a``b\\n```");
  CHECK(MarkdownCode("`a") == "`` `a ``");
  CHECK(MarkdownCodeInCell("a|b") == "`a\\|b`");
}

TEST_CASE("a page allows a script only if it has one") {
  const std::string plain = ToHtml({.title = "</title>", .body = "<p>a</p>"});
  CHECK_CONTAINS(plain, "<title>&lt;/title&gt;</title>");
  CHECK_LACKS(plain, "script");
  CHECK_CONTAINS(ToHtml({.script = "go();"}), "script-src 'unsafe-inline'");
}

TEST_CASE("a grid orders its dtypes and tells states apart by symbol") {
  constexpr CellState kPass{"+", "pass", Tone::kGood};
  constexpr CellState kFail{"x", "fail", Tone::kBad};
  DtypeGrid grid;
  CHECK((grid.Text(Palette()) + grid.Markdown() + grid.Html()).empty());
  grid.Set("Sub", "DT_FORK", kPass);
  grid.Set("Sub", "DT_INT8", kPass);
  grid.Set("<A|b>", "DT_BFLOAT16", kFail, "\"off\"");
  CHECK(grid.Text(Palette()) ==
        "       bf16 i8 fork\n"
        "Sub         +   +\n"
        "<A|b>   x\n"
        "+ pass (2)   x fail (1)\n");
  CHECK_CONTAINS(grid.Markdown(), "| op | bfloat16 | int8 | fork |\n");
  CHECK_CONTAINS(grid.Markdown(), "| `<A\\|b>` | x | | |\n");
  CHECK_CONTAINS(
      grid.Html(),
      R"html(<td class="bad" title="&lt;A|b&gt;, bfloat16: fail (&quot;off&quot;)">x</td>)html");
}

}  // namespace opcompat
