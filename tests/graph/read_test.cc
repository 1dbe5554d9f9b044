#include "base/text.h"
#include "graph/graph.h"
#include "graph/node_values.h"
#include "graph/tensor_name.h"
#include "graph/walk.h"
#include "support/catch.h"

namespace opcompat {
namespace {

Model ModelOfText(const std::string& text) { return ReadModel(ParseModelFile(text, "m.pbtxt")); }

std::string NamesOf(const Body& body, std::vector<int> positions) {
  std::ranges::sort(positions);
  std::vector<std::string> names;
  names.reserve(positions.size());
  for (const int position : positions) names.emplace_back(body.nodes[position].name);
  return Join(names, " ");
}

// The nodes are out of order.
const std::string kChain =
    "node { name: 'c' op: 'C' input: ['b:1', '^a'] } node { name: 'b' op: 'B' input: 'x' } "
    "node { name: 'x' op: 'Placeholder' } node { name: 'a' op: 'A' } node { name: 'z' op: 'Z' } ";

}  // namespace

TEST_CASE("a tensor's name is split in one way everywhere") {
  CHECK(ParseTensorName("a/b:12", false).node == "a/b");
  CHECK(ParseTensorName("a/b:12", false).index == 12);
  CHECK(ParseTensorName("^a", true).is_control);
  CHECK(ParseTensorName("a:y:1", true).output == "y");
  CHECK(ParseTensorName("a:y:1", false).node == "a:y");
  CHECK(ParseTensorName("a:99999999999", false).overflows);
  CHECK_FALSE(ParseTensorName("a:", false).index);
}

TEST_CASE("nodes come after their inputs, which point to them") {
  const Model model = ModelOfText(kChain);
  const Body& main = model.graphs[0].main();
  CHECK(NamesOf(main, {0, 1, 2, 3, 4}) == "x b a c z");
  CHECK(main.nodes[3].inputs[0].node == 1);
  CHECK(main.nodes[3].inputs[0].index == 1);
  CHECK(main.nodes[3].controls == std::vector{2});
  CHECK(main.faults.empty());
}

TEST_CASE("a walk stops at the tensors that are fed") {
  const Model model = ModelOfText(kChain);
  const Body& main = model.graphs[0].main();
  NodeWalker walker(main);
  CHECK(NamesOf(main, walker.Needs({3})) == "x b a c");
  CHECK(NamesOf(main, walker.Needs({3}, {{1, 1}})) == "a c");
  CHECK(NamesOf(main, walker.Needs({3}, {{1, 0}})) == "x b a c");
}

TEST_CASE("the elements of a constant are read only up to a limit") {
  const Model model = ModelOfText(
      "node { name: 'c' op: 'Const' attr { key: 'value' value { tensor { dtype: DT_INT32 "
      "tensor_shape { dim { size: 2 } } int_val: [7, 8] } } } }");
  const Node& node = model.graphs[0].main().nodes[0];
  CHECK(ReadConstant(node, 100)->tensor.int_val(1) == 8);
  CHECK_FALSE(ReadConstant(node, 4)->has_elements);
  CHECK(ReadConstant(node, 4)->tensor.tensor_shape().dim(0).size() == 2);
}

TEST_CASE("assets are found in both spellings of a text collection") {
  for (
      const char* item :
      {"[type.googleapis.com/tensorflow.AssetFileDef] { tensor_info { name: 'a:0' } filename: 'w' "
       "}",
       R"(type_url: "type.googleapis.com/tensorflow.AssetFileDef" value: "\n\005\n\003a:0\022\001w")"}) {
    const Model model =
        ModelOfText("graph_def { " + kChain +
                    "} collection_def { key: 'saved_model_assets' value { any_list { value { " +
                    item + " } } } }");
    REQUIRE(model.graphs[0].assets.size() == 1);
    CHECK(model.graphs[0].assets[0].file == "w");
    CHECK(model.graphs[0].assets[0].node == 2);
  }
}

TEST_CASE("a binary graph that has only functions is a graph") {
  const ModelFile text = ParseModelFile("library { function { signature { name: 'F' } } }", "m");
  CHECK(ReadModel(ParseModelFile(text.bytes, "m.pb")).graphs[0].FindFunction("F") != nullptr);
}

}  // namespace opcompat
