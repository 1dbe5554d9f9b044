#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "models.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

const std::string kAllLoaders = "python, session and serving";
// With these, Python takes a model for one of TensorFlow 2.
const std::string kObjects = "object_graph_def { nodes { user_object {} } } ";

std::string Plain() { return Fed("x") + Negating("x"); }

std::string Callback(const std::string& name) {
  return Named(name, "PyFunc",
               "input: 'x' " + Attr("token", "s: 'pyfunc_0'") +
                   Attr("Tin", "list { type: DT_FLOAT }") +
                   Attr("Tout", "list { type: DT_FLOAT }"));
}

// y = x + w. The node `fill` assigns w, and `nothing` does nothing.
std::string WithVariable() {
  return Fed("x") +
         Named("w", "VariableV2", Attr("dtype", "type: DT_FLOAT") + Attr("shape", "shape {}")) +
         Named("one", "Const",
               Attr("dtype", "type: DT_FLOAT") + Attr("value", "tensor { dtype: DT_FLOAT }")) +
         Named("fill", "Assign", "input: ['w', 'one'] " + TypeAttr()) +
         Named("nothing", "NoOp", "") + Named("y", "Add", "input: ['x', 'w'] " + TypeAttr());
}

std::string RestoredBy(std::string_view node) {
  return fmt::format("saver_def {{ restore_op_name: '{}' }} ", node);
}

std::string Collection(std::string_view key, std::string_view node) {
  return fmt::format("collection_def {{ key: '{}' value {{ node_list {{ value: '{}' }} }} }} ", key,
                     node);
}

}  // namespace

TEST_CASE("an unknown op in the save function stops every loader but serving") {
  const std::string graph =
      Plain() + Named("save", "Save_", "") + Function("Save_", NodeFields("Mine", 0, ""));
  const std::string model = Serving(graph, kObjects + "saver_def { save_tensor_name: 'save:0' }");
  CHECK(StoppedLoaders(model) == "python and session");
  CHECK(Effects(model, {.loader = Loader::kServing}) == "unreached unknown-op");
  CHECK(StoppedLoaders(model, {"serving:2.8"}).empty());
}

TEST_CASE("Python needs every function, and the others need the whole main graph") {
  CHECK(StoppedLoaders(Serving(Plain() + Function("F", NodeFields("Mine", 0, "")))) == "python");
  CHECK(StoppedLoaders(Serving(Plain() + NodeText("Mine"), kObjects)) == "session and serving");
  CHECK(StoppedLoaders(Serving(Plain() + NodeText("Mine"))) == kAllLoaders);
}

TEST_CASE("Python stops at a kind of saved object that it does not know") {
  const std::string model = Serving(Plain(), "object_graph_def { nodes { captured_tensor {} } }");
  CHECK(Effects(model).empty());
  CHECK(Effects(model, {"tf:2.4"}) == "refused object-unknown");
  CHECK(StoppedLoaders(model, {"tf:2.4"}) == "python");
}

TEST_CASE("a Python callback fails where it runs, and cannot be placed outside Python") {
  CHECK(StoppedLoaders(Serving(Fed("x") + Callback("y"))) == kAllLoaders);
  const std::string idle = Serving(Plain() + Callback("debug"));
  CHECK(Effects(idle) == "risky python-callback");
  CHECK(Effects(idle, {.loader = Loader::kPython}).empty());
  CHECK(Effects(idle, {.loader = Loader::kServing}) == "refused python-callback");
}

TEST_CASE("a signature names tensors that exist, and feeds what it needs") {
  CHECK(Effects(Serving(Plain())).empty());
  CHECK(Effects(Serving(Fed("x"))) == "unusable signature-invalid");
  CHECK(Effects(Serving(Fed("x") + Named("y", "NoOp", ""))) == "unusable signature-invalid");
  CHECK(Effects(Serving(Fed("x") + Fed("z") + Negating("z"))) == "unusable signature-invalid");
  CHECK(Effects(Serving(Plain() + Fed("label"))).empty());
  CHECK(Effects(Serving(Plain(), RestoredBy("absent"))) == "refused signature-invalid");
  CHECK(StoppedLoaders(Serving(Fed("x"), kObjects)) == "session and serving");
}

TEST_CASE("a variable that a signature reads must be filled by loading") {
  const auto stopped = [](const std::string& rest) {
    return StoppedLoaders(Serving(WithVariable(), rest));
  };
  CHECK(stopped(RestoredBy("fill")).empty());
  CHECK(stopped(RestoredBy("nothing") + Collection("saved_model_main_op", "fill")).empty());
  CHECK(stopped(RestoredBy("nothing")) == kAllLoaders);
  CHECK(stopped(RestoredBy("nothing") + kObjects) == "session and serving");
  // Python initializes local variables, unless the model has an initializer of its own.
  const std::string local = RestoredBy("nothing") + Collection("local_variables", "w:0");
  CHECK(stopped(local) == "session and serving");
  CHECK(stopped(local + Collection("legacy_init_op", "nothing")) == kAllLoaders);
}

TEST_CASE("a graph without signatures must have a node that fills the state it reads") {
  const std::string type = Attr("dtype", "type: DT_FLOAT");
  const std::string declared = type + Attr("shape", "shape {}");
  CHECK(Effects(WithVariable()).empty());
  CHECK(Effects(Named("w", "VariableV2", declared)).empty());
  CHECK(Effects(Named("w", "VariableV2", declared) + Negating("w")) ==
        "unusable state-uninitialized");
  const std::string read = Named("w", "VarHandleOp", declared) +
                           Named("same", "Identity", "input: 'w' " + TypeAttr("DT_RESOURCE")) +
                           Named("y", "ReadVariableOp", "input: 'same' " + type);
  CHECK(Effects(read) == "unusable state-uninitialized");
  CHECK(Effects(read + Fed("x") + Named("fill", "AssignVariableOp", "input: ['same', 'x'] " + type))
            .empty());
  const std::string types = Attr("Tin", "type: DT_INT64") + Attr("Tout", "type: DT_INT64");
  const std::string lookup =
      Fed("x", "DT_INT64") +
      Named("t", "HashTableV2",
            Attr("key_dtype", "type: DT_INT64") + Attr("value_dtype", "type: DT_INT64")) +
      Named("y", "LookupTableFindV2", "input: ['t', 'x', 'x'] " + types);
  CHECK(Effects(lookup) == "unusable state-uninitialized");
  CHECK(Effects(lookup + Named("fill", "LookupTableImportV2", "input: ['t', 'x', 'x'] " + types))
            .empty());
}

TEST_CASE("a server needs a meta graph whose only tag is serve") {
  CHECK(Effects(Serving(Plain()), {"serving:2.15"}).empty());
  for (const char* tags : {"tags: 'train'", "tags: ['serve', 'gpu']", ""}) {
    const std::string model = boost::replace_first_copy(Serving(Plain()), "tags: 'serve'", tags);
    CHECK(Effects(model, {"serving:2.15"}) == "refused tags-missing");
    CHECK(Effects(model).empty());
  }
}

TEST_CASE("a collection that names a missing node stops the loaders written in Python") {
  CHECK(StoppedLoaders(Serving(Plain(), Collection("train_op", "y"))).empty());
  CHECK(StoppedLoaders(Serving(Plain(), Collection("train_op", "gone"))) == "python and session");
  CHECK(StoppedLoaders(Serving(Plain(), Collection("train_op", "gone") + kObjects)) == "session");
  const std::string variables =
      R"(collection_def { key: 'variables' value { bytes_list { value: '\n\006gone:0' } } })";
  CHECK(StoppedLoaders(Serving(Plain(), variables)) == "python and session");
}

TEST_CASE("a constant must hold the dtype that it declares") {
  CHECK(Effects(Named("k", "Const",
                      Attr("dtype", "type: DT_FLOAT") +
                          Attr("value", "tensor { dtype: DT_INT32 }"))) == "unusable attr-value");
}

TEST_CASE("reading a file that is not an asset is a warning") {
  const std::string graph =
      Fed("x") +
      Named("path", "Const",
            Attr("dtype", "type: DT_STRING") +
                Attr("value", "tensor { dtype: DT_STRING string_val: '/data/words' }")) +
      Named("y", "ReadFile", "input: 'path'");
  CHECK(Effects(Serving(graph)) == "risky file-missing");
  CHECK(
      Effects(Serving(graph, "asset_file_def { tensor_info { name: 'path:0' } filename: 'words' }"))
          .empty());
}

TEST_CASE("a release that ignores the resizing of a list cannot run the model") {
  const auto setting = [](const char* resizes) {
    return Fed("list", "DT_VARIANT") + Fed("at", "DT_INT32") + Fed("x") +
           Named("y", "TensorListSetItem",
                 "input: ['list', 'at', 'x'] " + Attr("element_dtype", "type: DT_FLOAT") +
                     Attr("resize_if_index_out_of_bounds", resizes));
  };
  CHECK(Effects(setting("b: true"), {"tf:2.12"}) == "unusable unknown-attr");
  CHECK(Effects(setting("b: true")).empty());
  CHECK(StoppedLoaders(setting("b: false"), {"tf:2.12"}).empty());
}

TEST_CASE("a release that ignores an attr is not recommended") {
  const TempFolder folder;
  folder.Write("m.pbtxt", Fed("x", "DT_STRING") +
                              Named("y", "DecodeBase64", "input: 'x' " + Attr("mine", "b: true")));
  const ProcessResult everywhere = RunOpcompat({"model", "m.pbtxt"}, folder.path());
  CHECK(everywhere.status == 0);
  CHECK_CONTAINS(everywhere.output, "It may compute something else");
  folder.Write("m.pbtxt", Fed("x") + Fed("at", "DT_INT32") +
                              Named("y", "GatherNd",
                                    "input: ['x', 'at'] " + Attr("Tparams", "type: DT_FLOAT") +
                                        Attr("Tindices", "type: DT_INT32") +
                                        Attr("bad_indices_policy", "s: 'IGNORE'")));
  const ProcessResult older = RunOpcompat({"model", "m.pbtxt"}, folder.path());
  CHECK(older.status == 0);
  CHECK_CONTAINS(older.output,
                 "Needs TensorFlow 2.17 or later, because of GatherNd's attr 'bad_indices_policy', "
                 "which 2.16 ignores");
  CHECK_CONTAINS(older.output, "2.5-2.16 ignores an attr | 2.17-");
}

}  // namespace opcompat
