#include "coverage/list_reader.h"

#include "base/text.h"
#include "coverage/supported_ops.h"
#include "support/catch.h"

namespace opcompat {
namespace {

std::string OpsListedIn(std::string_view text, const std::string& path,
                        const std::string& version = "", const std::string& column = "") {
  const SupportedOps supported(ReadSupportList(text, path, column), {}, version);
  return Join({supported.ops().begin(), supported.ops().end()}, " ");
}

constexpr std::string_view kOpsets = R"(<!-- | Op |
| - |
| Hidden | -->
### Domain: "" (default domain)
| Tensorflow Op | Convertible to ONNX Op Versions |
| --- | --- |
| Abs | 1 ~ 18 |
| Cos | 8 ~ 18 (Except 9) |
| Invert | 18 |
| Sin | N/A |
### Domain: "vendor"
| Tensorflow Op | Convertible to ONNX Op Versions |
| --- | --- |
| Abs | 1 |
| MatrixInverse | 1 |
)";

}  // namespace

TEST_CASE("a column of versions selects the ops of one version") {
  CHECK(OpsListedIn(kOpsets, "a.md") == "Abs Cos Invert");
  CHECK(OpsListedIn(kOpsets, "a.md", "1") == "Abs");
  CHECK(OpsListedIn(kOpsets, "a.md", "8") == "Abs Cos");
  CHECK(OpsListedIn(kOpsets, "a.md", "9") == "Abs");
  CHECK(OpsListedIn(kOpsets, "a.md", "18") == "Abs Cos Invert");
  CHECK(OpsListedIn("op,since\nAbs,2.4\nCos,2.10\n", "a.csv", "2.9") == "Abs");
  CHECK(OpsListedIn("op,opset\nAbs,7+\nCos,>= 9\nSin,\"1, 8\"\nTan,1-7\nExp,7 if float\n", "a.csv",
                    "8") == "Abs Sin");
  CHECK(ErrorOf([] { OpsListedIn(kOpsets, "a.md", "19"); }) == "a.md lists no op for version 19");
  CHECK_CONTAINS(ErrorOf([] { OpsListedIn("Abs\n", "a.txt", "9"); }), "needs a column of versions");
  CHECK_CONTAINS(ErrorOf([] { OpsListedIn(kOpsets, "a.md", "new"); }), "takes a number");
}

TEST_CASE("a list says why it does not support an op") {
  const SupportedOps supported(ReadSupportList(kOpsets, "a.md"), {}, "9");
  CHECK(supported.Shortfall("Abs").empty());
  CHECK(supported.Shortfall("Tan") == "is not in a.md");
  CHECK(supported.Shortfall("Cos") ==
        "is not listed for version 9, since a.md:8 says '8 ~ 18 (Except 9)'");
  CHECK(supported.Shortfall("MatrixInverse") ==
        "is only among the extras under 'Domain: \"vendor\"' at a.md:15");
  CHECK(supported.LowestVersionFor({"Abs", "Cos"}) == ListVersion{8});
  CHECK(!supported.LowestVersionFor({"Abs", "Sin"}));
}

TEST_CASE("the markup of a Markdown table is not part of a name") {
  CHECK(OpsListedIn(
            "\xef\xbb\xbfOperator | Types\r\n--- | ---\r\n`Abs` | `T={a\\|b}`\r\n"
            "[Cos](http://a/b_(c)) |\r\n**Exp**<sup><mark>NEW</mark></sup> |\r\n~~Gone~~ |\r\n"
            "<!-- Old | -->\r\nNot mapped |\r\nAddons&gt;Gelu, tf.raw_ops.Tan |\r\n\r\n"
            "```\r\n| Op |\r\n| - |\r\n| Code |\r\n```",
            "list") == "Abs Addons>Gelu Cos Exp Tan");
}

TEST_CASE("the op column is the one with TensorFlow's names") {
  CHECK(OpsListedIn("| ONNX op | TF op |\n|-|-|\n| Tanh | Abs |\n\n| ONNX op |\n|-|\n| Cos |\n",
                    "a.md") == "Abs");
  CHECK_CONTAINS(ErrorOf([] { OpsListedIn("| A | B |\n|-|-|\n| Abs | 1 |\n", "a.md"); }),
                 "a.md: found no table with op names");
}

TEST_CASE("a row that denies support does not list its op") {
  CHECK(OpsListedIn("| Operation Name | Supported | Limitation |\n|-|-|-|\n| Abs | YES | no |\n"
                    "| Cos | NO | |\n| Exp | | |\n| Sin | soon | |\n| Tan | partial | |\n",
                    "a.md") == "Abs Tan");
  CHECK(OpsListedIn("| Op |\n|-|\n| Abs |\n\n## Unsupported ops\n| Op |\n|-|\n| Cos |\n", "a.md") ==
        "Abs");
  CHECK(OpsListedIn("| Unsupported op |\n|-|\n| Cos |\n", "a.md").empty());
  CHECK(OpsListedIn("op,unsupported\nAbs,no\nCos,yes\nExp,\n", "a.csv") == "Abs Exp");
  const std::string backends = "Op;CPU;Web\nAbs;\u2714;x\nCos;\u2714;\nSin;X;x\n";
  CHECK(OpsListedIn(backends, "a.csv") == "Abs");
  CHECK(OpsListedIn(backends, "a.csv", "", "cpu") == "Abs Cos");
  CHECK(OpsListedIn(backends, "a.csv", "", "web") == "Abs Sin");
  CHECK_CONTAINS(ErrorOf([&] { OpsListedIn(backends, "a.csv", "", "gpu"); }), "under 'gpu'");
}

TEST_CASE("a CSV list is read as spreadsheets save it") {
  CHECK(
      OpsListedIn("\xef\xbb\xbf# ours\r\n\"Notes\",\"op_name\"\r\n\"a, \"\"b\"\"\r\nc\",Abs\r\n\r\n"
                  ", Cos",
                  "A.CSV") == "Abs Cos");
  CHECK(OpsListedIn("op\tinputs\nAbs\t1\nAdd\t2\nConst\t0\n", "<stdin>") == "Abs Add Const");
  CHECK(OpsListedIn("sep=;\nOur ops;\n\nOp;Supported\nAbs;yes\nCos;no\n", "a.csv") == "Abs");
  CHECK(OpsListedIn("Op\rAbs\r", "a.csv") == "Abs");
  CHECK(OpsListedIn("Abs\nCos\n", "a.csv") == "Abs Cos");
  CHECK(ErrorOf([] { OpsListedIn("op\n\"Abs\nCos\n", "a.csv"); }) ==
        "a.csv:2: this quote is never closed");
}

TEST_CASE("TFLite's names apply only to a list that uses them") {
  CHECK(OpsListedIn("Gather\n", "a.txt") == "Gather");
  CHECK(OpsListedIn("Gather\nLogistic\n", "a.txt") == "Gather GatherV2 Sigmoid");
}

TEST_CASE("a denial counts in whichever column it stands") {
  const SupportedOps supported(
      ReadSupportList(
          "| Op | Supported dtypes | Notes |\n|-|-|-|\n| Abs | float | not in place |\n"
          "| Cos | Not supported | |\n| Exp | float | Not supported on the NPU |\n"
          "| Erf (not supported) | float | |\n| Log | - | |\n| Neg (since 2) | int | |\n"
          "| Sin | \U0001f534 | |\n| Tan | float | Not yet implemented. |\n",
          "a.md"),
      {}, "");
  CHECK(supported.ops() == std::set<std::string>{"Abs", "Exp", "Log", "Neg"});
  CHECK(supported.Shortfall("Abs").empty());
  CHECK_CONTAINS(supported.Shortfall("Exp"), "only in part");
  CHECK_CONTAINS(supported.Shortfall("Log"), "only in part");
  CHECK(OpsListedIn("op,npu\nAbs,\U0001f7e2\nCos,\U0001f534\n", "a.csv") == "Abs");
  CHECK(OpsListedIn(",op,notes\nyes,Abs,\nno,Cos,\nyes,Erf,Currently not supported\n", "a.csv") ==
        "Abs");
  CHECK_CONTAINS(
      ErrorOf([] { OpsListedIn("op,supported,notes\nAbs,no,slow\n", "a.csv", "", "notes"); }),
      "marks or versions under 'notes'");
}

TEST_CASE("a table is of unsupported ops if what introduces it says so") {
  const std::string abs = "\n| Op |\n|-|\n| Abs |\n\n", cos = "\n| Op |\n|-|\n| Cos |\n\n";
  for (const std::string denial :
       {"## Unsupported\n### Math", "**Not supported yet**", "These ops are not implemented.",
        "## To do", "Missing:", "## Ops not in the converter",
        "## Unsupported\n### To be implemented", "## Unsupported\nThese will be supported later:",
        "These are not supported, and need another runtime:\nSee the tracker below."}) {
    INFO(denial);
    CHECK(OpsListedIn(fmt::format("# Ops{}{}{}", abs, denial, cos), "a.md") == "Abs");
  }
  for (const std::string harmless :
       {"## Math (not exhaustive)",
        "The following list is not sorted:", "Ops that are not listed below are not supported.",
        "# Supported and unsupported ops\n## Supported\n### Math", "## Unsupported\n## Math"}) {
    INFO(harmless);
    CHECK(OpsListedIn(harmless + abs, "a.md") == "Abs");
  }
}

TEST_CASE("a column can end an op's versions") {
  const std::string bounds = "op,min opset,max opset\nAbs,1,12\nCos,7,\n";
  CHECK(OpsListedIn(bounds, "a.csv", "12") == "Abs Cos");
  CHECK(OpsListedIn(bounds, "a.csv", "13") == "Cos");
  const std::string removed = "op,since,removed in\nAbs,1.0,2.4\nCos,2.0,\n";
  CHECK(OpsListedIn(removed, "a.csv", "2.3") == "Abs Cos");
  CHECK(OpsListedIn(removed, "a.csv", "2.4") == "Cos");
}

TEST_CASE("ticked boxes, row numbers and categories are not taken for something else") {
  CHECK(OpsListedIn("| Op | Done |\n|-|-|\n| Abs | [x] |\n| Cos | [x] |\n", "a.md") == "Abs Cos");
  CHECK(OpsListedIn("| Op | Done |\n|-|-|\n| Abs | [x] |\n| Cos | [ ] |\n", "a.md") == "Abs");
  CHECK(OpsListedIn("Op category,Op\nMath,Abs\n", "a.csv") == "Abs");
  CHECK(OpsListedIn("#,Op\n1,Abs\n", "a.csv") == "Abs");
  CHECK(OpsListedIn(",op\n0,Abs\n1,Cos\n", "a.csv") == "Abs Cos");
}

}  // namespace opcompat
