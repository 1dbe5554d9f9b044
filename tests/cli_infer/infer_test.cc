#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

TEST_CASE("show --infer prints shapes, a refusal or an error, each with its exit code") {
  const ProcessResult shapes = RunOpcompat({"show", "MatMul", "--infer", "[?,3]", "[3,5]"});
  CHECK(shapes.output == "[?,5]\n");
  CHECK(shapes.status == 0);

  const ProcessResult refusal = RunOpcompat({"show", "MatMul", "--infer", "[?,3]", "[4,5]"});
  CHECK_CONTAINS(refusal.output, "are 3 and 4");
  CHECK(refusal.status == 1);

  const ProcessResult error = RunOpcompat({"show", "MatMul", "--attr", "transpose_a=true"});
  CHECK_CONTAINS(error.errors, "--attr needs --infer");
  CHECK(error.status == 2);
}

TEST_CASE("an argument in brackets stays one argument, whatever takes it") {
  CHECK_CONTAINS(RunOpcompat({"export", "[a,b]"}).errors, "[a,b]");
  CHECK_CONTAINS(RunOpcompat({"show", "Abs", "--ops=[a,b]"}).errors, "[a,b]");
  CHECK_CONTAINS(RunOpcompat({"show", "Abs", "[a,b]"}).errors, "unexpected argument '[a,b]'");
}

TEST_CASE("show --infer names the items of a list in JSON") {
  const nlohmann::json answer =
      RunForJson({"show", "Split", "--infer", "split_dim=-1", "[?,6]", "--attr", "num_split=2"});
  CHECK(answer.at("outputs").size() == 2);
  CHECK(answer.at("outputs").at(1) == nlohmann::json{{"name", "output[1]"}, {"shape", "[?,3]"}});
}

}  // namespace
}  // namespace opcompat
