#include <fmt/format.h>

#include "models.h"
#include "support/catch.h"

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

}  // namespace opcompat
