#include "graph/file/model_file.h"

#include "base/file.h"
#include "base/temp_folder.h"
#include "convert/strip.h"
#include "graph/file/model_writer.h"
#include "models.h"
#include "support/catch.h"

namespace opcompat {
namespace {

std::string ReadingError(const std::string& path) {
  return ErrorOf([&] { ReadModel(ReadModelFile(path)); });
}

StrippedAttrs StripFor(ModelFile& file, const std::string& against) {
  Sources sources;
  Targets targets(sources);
  Model model = ReadModel(file);
  ModelJudge judge(model, nullptr, targets);
  const StripPlan plan = PlanStripping(judge, {targets.Load(against)});
  file = ApplyEdits(std::move(model), plan.edits);
  return plan.attrs;
}

std::string MatMulWith(const std::string& attrs) {
  return NodeFields("MatMul", 2, TypeAttr() + attrs);
}

}  // namespace

TEST_CASE("the content tells the kind of a model, in either format") {
  const std::string meta = "graph_def { " + NodeText("NoOp") + " } meta_info_def { tags: 'serve' }";
  const auto [text, kind] = GENERATE_COPY(table<std::string, std::string>(
      {{NodeText("NoOp"), "GraphDef"},
       {meta, "MetaGraphDef"},
       {"saved_model_schema_version: 1 meta_graphs { " + meta + " }", "SavedModel"}}));
  for (const std::string& bytes : {text, "\xef\xbb\xbf# note\r\n" + text, BinaryOf(text)}) {
    CHECK(ReadModel(ParseModelFile(bytes, "model")).Describe() == "a " + kind + " with 1 node");
  }
}

TEST_CASE("what is no model is named") {
  const TempFolder folder;
  const auto error = [&](const std::string& name, const std::string& bytes) {
    return ReadingError(folder.Write(name, bytes));
  };
  CHECK_CONTAINS(error("a.tflite", "x"), "a TensorFlow Lite model");
  CHECK_CONTAINS(error("lite.pb", "\x1c...TFL3"), "a TensorFlow Lite model");
  CHECK_CONTAINS(error("weights", "\x89HDF\r\n\x1a\n"), "a Keras HDF5 file");
  CHECK_CONTAINS(error("a.keras", "PK\x03\x04"), "a Keras archive");
  CHECK_CONTAINS(error("onnx.pb", "\x08\x07\x12\x07pytorch"), "an ONNX model");
  CHECK_CONTAINS(error("run/step-5.index", "x"), "a checkpoint");
  CHECK_CONTAINS(ReadingError(folder.path() + "/run/step-5"), "a checkpoint");
  CHECK_CONTAINS(ReadingError(folder.path() + "/run"), "a checkpoint");
  CHECK_CONTAINS(error("ops.pbtxt", "op { name: 'A' }"), "an OpList");
  CHECK_CONTAINS(error("empty.pb", ""), "empty");
  CHECK_CONTAINS(error("open.pbtxt", NodeText("NoOp") + "node {"), "open.pbtxt:2:");
  const std::string two = BinaryOf(NodeText("NoOp") + NodeText("NoOp"));
  CHECK_CONTAINS(error("cut.pb", two.substr(0, two.size() - 1)), "cut off");
  folder.Write("serving/1/saved_model.pb", "");
  CHECK_CONTAINS(ReadingError(folder.path() + "/serving"), "serving/1?");
}

TEST_CASE("unknown fields of every wire type are skipped, and must be whole") {
  const auto read = [](const std::string& field) {
    return ReadModel(
        ParseModelFile(BinaryOf(NodeText("NoOp")) + field + BinaryOf(Fed("x")), "m.pb"));
  };
  // Field 15 as a varint, 8 bytes, 4 bytes, and a group that holds a group.
  for (const char* field : {"\x78\x96\x01", "y12345678", "}1234", "{s\x08\x01t|"}) {
    CHECK(read(field).graphs[0].main().nodes.size() == 2);
  }
  // A group with no end, an end with no group, the end of another group, and wire type 6.
  for (const char* field : {"{", "|", "{t", "~"}) {
    CHECK_CONTAINS(ErrorOf([&] { read(field); }), "cut off or damaged");
  }
}

TEST_CASE("the nodes of a text file have their lines") {
  const Model model =
      ReadModel(ParseModelFile(Function("F", "op: 'B'") + "\n" + NodeText("A"), "g.pbtxt"));
  CHECK(model.graphs[0].main().nodes[0].line == 3);
  CHECK(model.graphs[0].library()[0].nodes[0].line == 1);
}

TEST_CASE("stripping removes unknown attrs at their default, and no other byte") {
  const std::string weights = NodeText(
      "Const", 0, Attr("value", "tensor { tensor_content: '" + std::string(9000, 'w') + "' }"));
  const std::string kept = Attr("transpose_a", "b: false") + Attr("grad_b", "b: true");
  const std::string unmodelled_field = "\x9a\x06\x02hi";
  // The padding moves each enclosing length across the size at which it takes another byte.
  for (const std::size_t padding : {0, 40, 50, 60}) {
    const auto graph = [&](const std::string& attrs) {
      const std::string node =
          MatMulWith(attrs + kept + "device: '" + std::string(padding, 'd') + "'");
      ModelFile file =
          GraphFile(fmt::format("{}{}node {{ {} }}", Function("F", node), weights, node));
      file.bytes += unmodelled_field;
      return file;
    };
    ModelFile file = graph(Attr("grad_a", "b: false"));
    CHECK(StripFor(file, "tf:2.4") == StrippedAttrs{{{"MatMul", "grad_a"}, 2}});
    CHECK(file.bytes == graph("").bytes);
  }
}

TEST_CASE("a stripped SavedModel keeps its other fields and files, and its own defaults count") {
  const auto text = [](const std::string& attrs) {
    return "saved_model_schema_version: 1 meta_graphs { meta_info_def { stripped_op_list { op { "
           "name: 'MatMul' attr { name: 'grad_a' default_value { b: true } } } } } graph_def { "
           "node { " +
           MatMulWith(attrs) +
           " } } collection_def { key: 'assets' value { any_list { value { "
           "[type.googleapis.com/tensorflow.AssetFileDef] { filename: 'words.txt' } } } } } }";
  };
  const TempFolder folder;
  const std::string original = text(Attr("grad_a", "b: true"));
  const std::string input = folder.Write("in/saved_model.pbtxt", original);
  folder.Write("in/variables/variables.index", "index");
  ModelFile file = ReadModelFile(folder.path() + "/in");
  CHECK(StripFor(file, "tf:2.4").size() == 1);

  const std::string out = folder.path() + "/out";
  CHECK(ReadModelFile(WriteModel(file, out)).bytes == BinaryOf(text("")));
  CHECK(ReadFile(out + "/variables/variables.index") == "index");
  CHECK_CONTAINS(ErrorOf([&] { WriteModel(file, out); }), "exists");
  CHECK(ReadFile(input) == original);
}

}  // namespace opcompat
