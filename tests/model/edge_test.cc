#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "models.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {

TEST_CASE("an edge must carry the dtype that its input takes, in any order of nodes") {
  CHECK(ProblemsOf(Fed("x") + Negating("x")) == "loads");
  const std::string expected =
      "fails; Neg: input 'x' takes float, but Placeholder's output 'output' is int32";
  CHECK(ProblemsOf(Fed("x", "DT_INT32") + Negating("x")) == expected);
  CHECK(ProblemsOf(Negating("x:0") + Fed("x", "DT_INT32")) == expected);
  CHECK(ProblemsOf(Fed("x") + Negating("x:1")) ==
        "fails; Placeholder: output 1 is read, but does not exist");
}

TEST_CASE("an output is found through lists") {
  const std::string list =
      Fed("a", "DT_INT32") + Fed("b") +
      Named("x", "IdentityN",
            "input: ['a', 'b'] " + Attr("T", "list { type: [DT_INT32, DT_FLOAT] }"));
  CHECK(ProblemsOf(list + Negating("x:1")) == "loads");
  CHECK_CONTAINS(ProblemsOf(list + Negating("x:0")), "IdentityN's output 'output' is int32");
  CHECK_CONTAINS(ProblemsOf(list + Negating("x:2")), "output 2 is read, but does not exist");
}

TEST_CASE("a ref can stand for a value, but a frozen variable not for a ref") {
  const std::string variable =
      Named("v", "VariableV2", Attr("dtype", "type: DT_FLOAT") + Attr("shape", "shape {}"));
  const std::string assign = Named("set", "Assign", "input: ['v', 'v'] " + TypeAttr());
  CHECK(ProblemsOf(variable + assign) == "loads");
  CHECK(ProblemsOf(Fed("v") + assign) ==
        "fails; Assign: input 'ref' takes float_ref, but Placeholder's output 'output' is float");
}

TEST_CASE("in a function, outputs go by name and the signature is an end too") {
  CHECK(ProblemsOf(CallOfNeg("a", "n:y:0", "DT_FLOAT")) == "loads");
  CHECK(ProblemsOf(CallOfNeg("a", "n:z:0", "DT_FLOAT")) ==
        "fails; Neg: output 'z' is read, but does not exist");
  CHECK(ProblemsOf(CallOfNeg("a", "n:y:0", "DT_HALF")) ==
        "fails; Neg: output 'y' is float, but the function's output 'r' takes half");
}

TEST_CASE("a node's own fault is not told again of its edges") {
  CHECK(ProblemsOf(Fed("x", "DT_INT32") + Named("y", "Neg", "input: ['x', 'x'] " + TypeAttr())) ==
        "fails; Neg: is given 2 inputs, but takes 1");
  CHECK(ProblemsOf(Named("x", "Mine", "") + Negating("x:7")) == "fails; Mine: is not registered");
}

TEST_CASE("check says that a model breaks when a custom op's input or output changes") {
  const auto scale = [](std::string_view input, std::string_view output) {
    return fmt::format(
        "op {{ name: 'Scale' input_arg {{ name: 'x' type: {} }} {} }}", input,
        output.empty() ? "" : fmt::format("output_arg {{ name: 'y' type: {} }}", output));
  };
  const TempFolder project;
  project.Write("ops_history.v1.pbtxt", scale("DT_FLOAT", "DT_FLOAT"));
  project.Write("m.pbtxt", Fed("x") + Named("s", "Scale", "input: 'x'") + Negating("s"));
  const auto is_usable = [&](const std::string& ops) {
    project.Write("ops.pbtxt", ops);
    return RunForJson({"check", "--model", "m.pbtxt"}, project.path())["models"][0]["usable"] ==
           true;
  };
  CHECK(is_usable(scale("DT_FLOAT", "DT_FLOAT")));
  CHECK_FALSE(is_usable(scale("DT_INT32", "DT_FLOAT")));
  CHECK_FALSE(is_usable(scale("DT_FLOAT", "DT_INT32")));
  CHECK_FALSE(is_usable(scale("DT_FLOAT", "")));
}

TEST_CASE("a call must pass what its function takes, which shows only when it runs") {
  const auto call = [](const std::string& passed) {
    return Named("call", "PartitionedCall",
                 "input: 'x' " + Attr("Tin", "list { type: DT_FLOAT }") + Attr("Tout", passed) +
                     FuncAttr("f", "F")) +
           FunctionOfNeg("a", "n:y:0", "DT_FLOAT") + Fed("x");
  };
  CHECK(ProblemsOf(call("list { type: DT_FLOAT }")) == "loads");
  CHECK(ProblemsOf(call("list { type: DT_HALF }")) ==
        "loads; PartitionedCall: attr 'Tout' does not match the function that is called");
}

}  // namespace opcompat
