#include "models.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

std::string Refused(const std::string& fault) { return "fails; " + fault + " is refused"; }

// merge = Merge(x, next), y = Neg(merge), next = `op`(y).
std::string LoopThrough(std::string_view op) {
  return Fed("x") +
         Named("merge", "Merge", "input: ['x', 'next'] " + TypeAttr() + Attr("N", "i: 2")) +
         Negating("merge") + Named("next", op, "input: 'y' " + TypeAttr());
}

}  // namespace

TEST_CASE("node names are well-formed and unique") {
  for (const char* name : {"a/b-c.d_e", ".a", "0", "Addons>Gelu"})
    CHECK(ProblemsOf(Fed(name)) == "loads");
  for (const char* name : {"", "_a", "-a", "a b", "a:b", "a>", "a>_b"}) {
    CHECK(ProblemsOf(Fed(name)) == Refused("an ill-formed node name"));
  }
  CHECK(ProblemsOf(Fed("x") + Fed("x")) == Refused("a repeated node name"));
}

TEST_CASE("inputs and colocations name nodes, and control inputs come last") {
  CHECK(ProblemsOf(Negating("x:0")) == Refused("an input from a missing node, 'x',"));
  CHECK(ProblemsOf(Fed("x") + Negating("x:y")) == Refused("an input from a missing node, 'x:y',"));
  CHECK(ProblemsOf(Named("y", "NoOp", "input: '^x'")) ==
        Refused("an input from a missing node, 'x',"));
  const auto negating = [](const std::string& inputs) {
    return Fed("x") + Named("y", "Neg", "input: " + inputs + TypeAttr());
  };
  CHECK(ProblemsOf(negating("['x', '^x']")) == "loads");
  CHECK(ProblemsOf(negating("['^x', 'x']")) == Refused("a control input before a data input"));
  const std::string colocated = Named("y", "NoOp", Attr("_class", "list { s: 'loc:@x' }"));
  CHECK(ProblemsOf(colocated + Fed("x")) == "loads");
  CHECK(ProblemsOf(colocated) == Refused("a colocation with a missing node, 'x',"));
}

TEST_CASE("only a loop may be a cycle") {
  CHECK(ProblemsOf(LoopThrough("NextIteration")) == "loads");
  CHECK(ProblemsOf(LoopThrough("Identity")) == Refused("a cycle of nodes"));
}

TEST_CASE("the report names a node of the cycle, not one that waits on it") {
  const TempFolder folder;
  folder.Write("g.pbtxt", Named("after", "NoOp", "input: '^y'") + Negating("y"));
  const ProcessResult survey = RunOpcompat({"model", "g.pbtxt"}, folder.path());
  CHECK(survey.status == 1);
  CHECK_CONTAINS(
      survey.output,
      "g.pbtxt:2: error: a cycle of nodes is refused in tf:1.1.0 to tf:2.21.0 (1 node, 'y')");
}

TEST_CASE("in a function, a tensor is an input or a node's named output") {
  CHECK(ProblemsOf(CallOfNeg("a:0", "n:y", "DT_FLOAT")) == "loads");
  CHECK(ProblemsOf(CallOfNeg("b:y:0", "a", "DT_FLOAT")) ==
        Refused("an input from a missing node, 'b',"));
  CHECK(ProblemsOf(CallOfNeg("a", "m:y:0", "DT_FLOAT")) ==
        Refused("a function's result from a missing node, 'm',"));
  for (const char* tensor : {"n", "n:0", "n:y:0:0", "n:y:-1"}) {
    CHECK_CONTAINS(ProblemsOf(CallOfNeg("a", tensor, "DT_FLOAT")),
                   "fails; a function's tensor that is neither");
  }
  const std::string nothing = NodeFields("NoOp", 0, "");
  CHECK(ProblemsOf(NodeText("F") +
                   Function("F", nothing, "output_arg { name: 'r' type: DT_FLOAT }")) ==
        Refused("a function's output with no result, 'r',"));
  CHECK(ProblemsOf(Fed("x") + NodeText("F", 1) +
                   Function("F", nothing, "input_arg { name: 'n' type: DT_FLOAT }")) ==
        Refused("a repeated node name"));
}

TEST_CASE("a fault in a function that nothing calls does not stop the import") {
  CHECK(ProblemsOf(FunctionOfNeg("b:y:0", "a", "DT_FLOAT")) ==
        "loads; an input from a missing node, 'b', is refused");
}

}  // namespace opcompat
