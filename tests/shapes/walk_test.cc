// How shapes and values travel through edges, calls, branches and loops.

#include <fmt/format.h>

#include "base/text.h"
#include "graph/shapes/import_shapes.h"
#include "graph/shapes/run_shapes.h"
#include "kernels/core/integers.h"
#include "kernels/kernels.h"
#include "kernels/shapes/shape_table.h"
#include "shapes/test_graph.h"
#include "support/catch.h"

namespace opcompat {
namespace {

const AttrMap kFloats{{"T", TypeAttr(pb::DT_FLOAT)}};
const AttrMap kIntegers{{"T", TypeAttr(pb::DT_INT32)}};

struct Inferred {
  explicit Inferred(const TestGraph& graph) : model(graph.Read()) {}
  explicit Inferred(Model read) : model(std::move(read)) {}

  // The first output of the last node of a body.
  KnownTensor Last(int body = 0) const {
    return run.OutputOf(body, static_cast<int>(model.graphs[0].bodies[body].nodes.size()) - 1, 0);
  }
  std::string LastShape(int body = 0) const { return kernels::Describe(Last(body).shape); }

  // "import: MatMul; run: MatMul?", where "?" marks a fault that a run may not meet.
  std::string Faults() const {
    std::vector<std::string> parts;
    const auto add = [&](std::string_view stage, const std::vector<ShapeFault>& faults) {
      for (const ShapeFault& fault : faults) {
        parts.push_back(fmt::format("{}: {}{}", stage,
                                    model.graphs[0].bodies[fault.body].nodes[fault.node].op(),
                                    fault.is_uncertain ? "?" : ""));
      }
    };
    add("import", ImportShapes(wiring).ImportGraph());
    add("run", run.Faults());
    return parts.empty() ? "none" : Join(parts, "; ");
  }

  Model model;
  Wiring wiring{model.graphs[0], FindNewestOp};
  RunShapes run{wiring};
};

std::string Floats(TestGraph& graph, const kernels::MaybeShape& shape) {
  return graph.Placeholder(pb::DT_FLOAT, shape);
}

// Adds a function that multiplies its arg by a constant matrix.
pb::AttrValue Layer(TestGraph& graph, const Shape& weights) {
  TestGraph body;
  const std::string x = Floats(body, std::nullopt);
  const std::string w = body.Constant(Tensor::Zeros(pb::DT_FLOAT, weights));
  return graph.Function(body, {body.Add("MatMul", {x, w}, kFloats)});
}

std::string CallOf(TestGraph& graph, const pb::AttrValue& function, const std::string& x) {
  return graph.Add("PartitionedCall", {x},
                   {{"f", function}, {"Tin", FloatList(1)}, {"Tout", FloatList(1)}});
}

// Branches between two layers, for an input of shape [2,4].
TestGraph Branching(const Shape& if_true, const Shape& if_false, std::optional<bool> condition) {
  TestGraph graph;
  const std::string selector =
      condition ? graph.Ints({}, {*condition ? 1 : 0}) : graph.Placeholder(pb::DT_INT32, Shape{});
  graph.Add("If", {selector, Floats(graph, Shape{2, 4})},
            {{"Tcond", TypeAttr(pb::DT_INT32)},
             {"Tin", FloatList(1)},
             {"Tout", FloatList(1)},
             {"then_branch", Layer(graph, if_true)},
             {"else_branch", Layer(graph, if_false)}});
  return graph;
}

// Repeats `body`, from an input of shape [2,4], for as long as the data says.
void AddLoop(TestGraph& graph, const pb::AttrValue& body) {
  TestGraph test;
  const std::string goes_on = test.Add("ToBool", {Floats(test, std::nullopt)}, kFloats);
  graph.Add("While", {Floats(graph, Shape{2, 4})},
            {{"T", FloatList(1)}, {"cond", graph.Function(test, {goes_on})}, {"body", body}});
}

}  // namespace

TEST_CASE("every op with a reference kernel has a shape record, and every record an op") {
  for (const OpEntry& op : NewestOps().ops()) {
    INFO(op.def->name());
    if (FindKernel(op.def->name())) CHECK(kernels::FindShapeRow(op.def->name()) != nullptr);
  }
  for (const auto& [name, row] : kernels::AllShapeRows()) {
    INFO(name);
    const pb::OpDef* op = FindNewestOp(name);
    REQUIRE(op != nullptr);
  }
}

TEST_CASE("an unknown shape is never a fault") {
  const auto faults = [](const kernels::MaybeShape& shape) {
    TestGraph graph;
    graph.Add("MatMul", {Floats(graph, shape), Floats(graph, Shape{8, 3})}, kFloats);
    return Inferred(graph).Faults();
  };
  CHECK(faults(Shape{-1, 4}) == "import: MatMul; run: MatMul");
  CHECK(faults(Shape{4, -1}) == "none");
  CHECK(faults(std::nullopt) == "none");
}

TEST_CASE("nothing is known after an unknown op, or after a fault") {
  for (const char* op : {"Custom", "MatMul"}) {
    TestGraph graph;
    const std::string x = Floats(graph, Shape{2, 3});
    graph.Add("MatMul", {graph.Add(op, {x, x}, kFloats), Floats(graph, Shape{7, 5})}, kFloats);
    const Inferred inferred(graph);
    CHECK(inferred.LastShape() == "[?,5]");
    CHECK(inferred.run.Faults().size() == (op == std::string("MatMul") ? 1 : 0));
  }
}

TEST_CASE("a fault that only the kernel finds does not stop the import") {
  TestGraph graph;
  graph.Add("Slice", {Floats(graph, Shape{4}), graph.Ints({1}, {2}), graph.Ints({1}, {3})},
            {{"T", TypeAttr(pb::DT_FLOAT)}, {"Index", TypeAttr(pb::DT_INT32)}});
  CHECK(Inferred(graph).Faults() == "run: Slice");
}

TEST_CASE("values are computed from constants and from shapes") {
  TestGraph graph;
  const std::string sizes = graph.Add("Shape", {Floats(graph, Shape{2, 3})}, kFloats);
  const std::string doubled = graph.Add("Mul", {sizes, graph.Ints({}, {2})}, kIntegers);
  CHECK(kernels::IndicesIn(*Inferred(graph).Last().value) == kernels::Indices{4, 6});
  graph.Add("Fill", {doubled, Floats(graph, Shape{})}, kFloats);
  CHECK(Inferred(graph).LastShape() == "[4,6]");
  graph.Add("FloorDiv", {doubled, graph.Ints({}, {0})}, kIntegers);
  CHECK(Inferred(graph).Last().value == nullptr);
}

TEST_CASE("a shape that is partly known gives sizes, but no value") {
  TestGraph graph;
  const std::string sizes = graph.Add("Shape", {Floats(graph, Shape{-1, 3})}, kFloats);
  CHECK(Inferred(graph).Last().value == nullptr);
  graph.Add("Fill", {sizes, Floats(graph, Shape{})}, kFloats);
  CHECK(Inferred(graph).LastShape() == "[?,3]");
}

TEST_CASE("a default is not a constant, since it can be fed") {
  TestGraph graph;
  graph.Add("PlaceholderWithDefault", {graph.Ints({2}, {1, 2})},
            {{"dtype", TypeAttr(pb::DT_INT32)}, {"shape", ShapeValue(Shape{-1})}});
  CHECK(Inferred(graph).Last().value == nullptr);
  CHECK(Inferred(graph).LastShape() == "[?]");
}

TEST_CASE("declared output shapes bind the import, and prove nothing about a run") {
  const auto declaring = [](const kernels::MaybeShape& input) {
    TestGraph graph;
    AttrMap attrs = kFloats;
    *attrs["_output_shapes"].mutable_list()->add_shape() = ShapeValue(Shape{2, 5}).shape();
    graph.Add("Neg", {Floats(graph, input)}, attrs);
    return graph;
  };
  CHECK(Inferred(declaring(Shape{2, 4})).Faults() == "import: Neg");
  CHECK(Inferred(declaring(std::nullopt)).LastShape() == "?");
}

TEST_CASE("a variable that is assigned another shape has no known shape") {
  for (const bool validates : {true, false}) {
    TestGraph graph;
    const std::string variable = graph.Add(
        "VariableV2", {}, {{"dtype", TypeAttr(pb::DT_FLOAT)}, {"shape", ShapeValue(Shape{3})}});
    graph.Add("Assign", {variable, Floats(graph, std::nullopt)},
              {{"T", TypeAttr(pb::DT_FLOAT)}, {"validate_shape", BoolAttr(validates)}});
    graph.Add("Identity", {variable}, kFloats);
    CHECK(Inferred(graph).LastShape() == (validates ? "[3]" : "?"));
  }
}

TEST_CASE("each call has its own shapes, and the function has what they share") {
  TestGraph graph;
  const pb::AttrValue layer = Layer(graph, {4, 3});
  CallOf(graph, layer, Floats(graph, Shape{2, 4}));
  CallOf(graph, layer, Floats(graph, Shape{5, 4}));
  CHECK(Inferred(graph).LastShape() == "[5,3]");
  CHECK(Inferred(graph).LastShape(1) == "[?,3]");
  CHECK(Inferred(graph).Faults() == "none");
  CallOf(graph, layer, Floats(graph, Shape{5, 6}));
  CHECK(Inferred(graph).Faults() == "import: MatMul; run: MatMul");
}

TEST_CASE("a function with very many different calls is not followed for each") {
  TestGraph graph;
  const pb::AttrValue layer = Layer(graph, {4, 3});
  for (int rows = 1; rows < 40; ++rows) CallOf(graph, layer, Floats(graph, Shape{rows, 4}));
  CHECK(Inferred(graph).LastShape() == "[?,3]");
}

TEST_CASE("a function that is also used in another way may get any shapes") {
  TestGraph graph;
  const pb::AttrValue layer = Layer(graph, {4, 3});
  CallOf(graph, layer, Floats(graph, Shape{2, 4}));
  CHECK(Inferred(graph).LastShape(1) == "[2,3]");
  graph.Add("MapDefun", {}, {{"f", layer}});
  CHECK(Inferred(graph).LastShape(1) == "[?,3]");
}

TEST_CASE("a fault in a branch is certain only if the branch is") {
  const Shape right{4, 3};
  const Shape wrong{5, 3};
  CHECK(Inferred(Branching(right, {4, 6}, std::nullopt)).LastShape() == "[2,?]");
  CHECK(Inferred(Branching(right, wrong, std::nullopt)).Faults() == "run: MatMul?");
  CHECK(Inferred(Branching(right, wrong, true)).Faults() == "none");
  CHECK(Inferred(Branching(right, wrong, false)).Faults() == "run: MatMul");
  CHECK(Inferred(Branching(wrong, wrong, std::nullopt)).Faults() == "run: MatMul; run: MatMul");
}

TEST_CASE("a fault behind a Switch is not certain, and one after the Merge is") {
  TestGraph graph;
  const std::string x = graph.Add(
      "Switch", {Floats(graph, Shape{4}), graph.Placeholder(pb::DT_BOOL, Shape{})}, kFloats);
  const std::string other = Floats(graph, Shape{3});
  graph.Add("Add", {x, other}, kFloats);
  const std::string merged =
      graph.Add("Merge", {x, x + ":1"}, {{"T", TypeAttr(pb::DT_FLOAT)}, {"N", IntAttr(2)}});
  graph.Add("Sub", {merged, other}, kFloats);
  CHECK(Inferred(graph).Faults() == "import: Add; import: Sub; run: Add?; run: Sub");
}

TEST_CASE("a loop keeps only the sizes that no round changes") {
  TestGraph steady;
  AddLoop(steady, Layer(steady, {4, 4}));
  CHECK(Inferred(steady).LastShape() == "[2,4]");

  TestGraph body;
  const std::string x = Floats(body, std::nullopt);
  const std::string doubled = body.Add("Tile", {x, body.Ints({2}, {1, 2})}, kFloats);
  TestGraph growing;
  AddLoop(growing, growing.Function(body, {doubled}));
  CHECK(Inferred(growing).LastShape() == "[2,?]");
  CHECK(Inferred(growing).LastShape(1) == "[2,?]");

  TestGraph faulty;
  AddLoop(faulty, Layer(faulty, {5, 4}));
  CHECK(Inferred(faulty).Faults() == "run: MatMul?");
}

TEST_CASE("so does a loop that is made of Merge and Switch nodes") {
  for (const int copies : {1, 2}) {
    TestGraph graph;
    const std::string entering =
        graph.Add("Enter", {Floats(graph, Shape{2, 4})},
                  {{"T", TypeAttr(pb::DT_FLOAT)}, {"frame_name", StringAttr("f")}});
    const std::string state =
        graph.Add("Merge", {entering, "n8"}, {{"T", TypeAttr(pb::DT_FLOAT)}, {"N", IntAttr(2)}});
    const std::string split =
        graph.Add("Switch", {state, graph.Placeholder(pb::DT_BOOL, Shape{})}, kFloats);
    const std::string next =
        graph.Add("Tile", {split + ":1", graph.Ints({2}, {1, copies})}, kFloats);
    REQUIRE(graph.Add("NextIteration", {next}, kFloats) == "n8");
    graph.Add("Exit", {split}, kFloats);
    CHECK(Inferred(graph).LastShape() == (copies == 1 ? "[2,4]" : "[2,?]"));
  }
}

TEST_CASE("the ranks of the products in real models are proven, also inside their functions") {
  SKIP_WITHOUT_SHARED();
  for (const char* name :
       {"cnn", "cond", "conv1d", "einsum", "grouped-convolution", "lstm", "text-transformer"}) {
    const Inferred inferred(ReadModel(ReadModelFile(SharedPath("models/runnable/") + name)));
    const std::vector<Body>& bodies = inferred.model.graphs[0].bodies;
    int products = 0;
    for (int body = 0; body < std::ssize(bodies); ++body) {
      for (const Node& node : bodies[body].nodes) {
        if (!node.op().starts_with("Conv") && node.op() != "Einsum" && node.op() != "MatMul")
          continue;
        INFO(name << ": " << node.name << " in " << bodies[body].name());
        ++products;
        for (const TensorSource& input : node.inputs) CHECK(inferred.run.Of(body, input).shape);
      }
    }
    CHECK(products > 0);
  }
}

}  // namespace opcompat
