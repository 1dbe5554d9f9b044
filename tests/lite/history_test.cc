#include "lite_files.h"
#include "support/catch.h"

namespace opcompat {

TEST_CASE("show prints a TFLite op's versions by release") {
  const std::string text = RunOpcompat({"show", "tflite:fully_connected"}).output;
  CHECK_CONTAINS(text, "tf:2.17.0               versions 1 to 12\n");
  CHECK_CONTAINS(text, "versions 1 to 4, and perhaps versions 5 to 9 (dated)\n");
  const nlohmann::json json = RunForJson({"show", "tflite:GELU"});
  CHECK(json["code"] == kGelu);
  CHECK(json["releases"].front()["versions"].empty());
  CHECK_CONTAINS(RunOpcompat({"show", "tflite:CONV2D"}).errors, "did you mean 'CONV_2D'?");
}

TEST_CASE("a changelog lists the TFLite versions that are certain to have changed") {
  CHECK_CONTAINS(RunOpcompat({"changelog", "tf:2.16", "tf:2.17"}).output,
                 "## TFLite op versions\n\n- `FULLY_CONNECTED`: adds version 12\n");
  CHECK_CONTAINS(RunOpcompat({"changelog", "tf:2.17", "tf:2.16"}).output,
                 "- `FULLY_CONNECTED`: no longer takes version 12\n");
  CHECK_CONTAINS(RunOpcompat({"changelog", "tf:2.7", "tf:2.8", "--format", "html"}).output,
                 "<code class=\"op\">GELU</code>");
  const nlohmann::json dated = RunForJson({"changelog", "tf:2.4", "tf:2.5"});
  CHECK(dated["tflite"].empty());
  CHECK_CONTAINS(dated["notes"].dump(), "No TFLite interpreter was measured in tf:2.5.0");
}

}  // namespace opcompat
