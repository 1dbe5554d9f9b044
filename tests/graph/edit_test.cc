#include "graph/edit.h"

#include <google/protobuf/util/message_differencer.h>

#include <random>

#include "base/file.h"
#include "base/temp_folder.h"
#include "graph/file/model_writer.h"
#include "graph/file/wire.h"
#include "graph/node_values.h"
#include "support/catch.h"

namespace opcompat {
namespace {

// Field 99, which no message of our schema has.
const std::string kUnknownField = "\x9a\x06\x02hi";

std::string FieldOf(int number, const std::string& payload) {
  return WireHeader(number, payload.size()) + payload;
}

// Names vary in length, so that edits move the enclosing lengths across 127 and 16383.
pb::NodeDef RandomNode(std::mt19937& random) {
  pb::NodeDef node;
  node.set_name("n" + std::string(random() % (random() % 8 == 0 ? 9000 : 70), 'x'));
  node.set_op("Op");
  for (auto inputs = random() % 3; inputs > 0; --inputs) node.add_input(random() % 2 ? "a" : "");
  node.MergeFromString(kUnknownField);
  return node;
}

pb::SavedModel RandomSavedModel(std::mt19937& random) {
  pb::SavedModel saved;
  for (auto graphs = 1 + random() % 2; graphs > 0; --graphs) {
    pb::GraphDef& graph = *saved.add_meta_graphs()->mutable_graph_def();
    graph.MergeFromString(kUnknownField);
    for (auto nodes = 1 + random() % 4; nodes > 0; --nodes) *graph.add_node() = RandomNode(random);
    for (auto functions = random() % 3; functions > 0; --functions) {
      pb::FunctionDef& function = *graph.mutable_library()->add_function();
      for (auto nodes = random() % 3; nodes > 0; --nodes) {
        *function.add_node_def() = RandomNode(random);
      }
    }
  }
  return saved;
}

// Makes the same random changes to a body and to its parsed nodes.
struct RandomChanges {
  std::mt19937& random;
  std::vector<ModelEdit> edits{};
  std::vector<ModelAddition> additions{};

  void Change(const Body& body, google::protobuf::RepeatedPtrField<pb::NodeDef>& parsed) {
    google::protobuf::RepeatedPtrField<pb::NodeDef> changed;
    for (int position = 0; position < parsed.size(); ++position) {
      const Node& node = body.nodes[position];
      if (random() % 3 == 0) {
        ModelEdit& edit = edits.emplace_back(ModelEdit{node.bytes});
        for (auto count = random() % 3; count > 0; --count) {
          edit.replacements.push_back((*changed.Add() = RandomNode(random)).SerializeAsString());
        }
        continue;
      }
      pb::NodeDef& kept = *changed.Add() = parsed[position];
      if (!node.inputs.empty() && random() % 2 == 0) {
        kept.set_input(kept.input_size() - 1, "b:1");
        edits.push_back({node.inputs.back().text, {"b:1"}});
      }
      if (random() % 2 == 0) {
        kept.add_input("^c");
        additions.push_back({node.bytes, FieldOf(pb::NodeDef::kInputFieldNumber, "^c")});
      }
    }
    if (body.is_function() && random() % 2 == 0) {
      const std::string node = (*changed.Add() = RandomNode(random)).SerializeAsString();
      additions.push_back({body.bytes, FieldOf(pb::FunctionDef::kNodeDefFieldNumber, node)});
    }
    parsed = changed;
  }
};

Model ModelOfBytes(const std::string& bytes) { return ReadModel(ParseModelFile(bytes, "m.pb")); }

const std::string kTwoNodes =
    "node { name: 'a' op: 'A' attr { key: 'k' value { i: 1 } } } node { name: 'b' op: 'B' }";

}  // namespace

TEST_CASE("edits give the message that the same changes give to a parsed one") {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    pb::SavedModel expected = RandomSavedModel(random);
    Model model = ModelOfBytes(expected.SerializeAsString());
    RandomChanges changes{random};
    for (int position = 0; position < expected.meta_graphs_size(); ++position) {
      pb::GraphDef& def = *expected.mutable_meta_graphs(position)->mutable_graph_def();
      const Graph& graph = model.graphs[position];
      changes.Change(graph.main(), *def.mutable_node());
      for (int function = 0; function < def.library().function_size(); ++function) {
        changes.Change(graph.library()[function],
                       *def.mutable_library()->mutable_function(function)->mutable_node_def());
      }
    }
    std::ranges::shuffle(changes.edits, random);
    std::ranges::shuffle(changes.additions, random);
    const ModelFile edited = ApplyEdits(std::move(model), changes.edits, changes.additions);
    pb::SavedModel actual;
    REQUIRE(actual.ParseFromString(edited.bytes));
    REQUIRE(google::protobuf::util::MessageDifferencer::Equals(actual, expected));
  }
}

TEST_CASE("a field can be added to the whole file, and an attr removed") {
  Model model = ModelOfBytes(kTwoNodes);
  const Graph& graph = model.graphs[0];
  const std::vector<ModelEdit> edits{{AttrEntryBytes(graph.main().nodes[0], "k")}};
  const std::vector<ModelAddition> additions{
      {graph.bytes, ParseModelFile("versions { producer: 7 }", "v").bytes}};
  const ModelFile edited = ApplyEdits(std::move(model), edits, additions);
  CHECK(edited.bytes ==
        ParseModelFile(
            "node { name: 'a' op: 'A' } node { name: 'b' op: 'B' } versions { producer: 7 }", "m")
            .bytes);
}

TEST_CASE("a change inside a replaced part is refused, not lost") {
  for (const bool adds : {false, true}) {
    Model model = ModelOfBytes(kTwoNodes);
    const Node& node = model.graphs[0].main().nodes[0];
    std::vector<ModelEdit> edits{{node.bytes}};
    std::vector<ModelAddition> additions;
    if (adds) additions.push_back({node.bytes, kUnknownField});
    if (!adds) edits.push_back({node.name, {"c"}});
    const auto apply = [&] { ApplyEdits(std::move(model), edits, additions); };
    CHECK_THROWS_AS(apply(), std::logic_error);
  }
}

TEST_CASE("an unedited model is written as an equal message, unknown fields included") {
  const TempFolder folder;
  const auto written = [&](const std::string& name, const std::string& bytes) {
    const ModelFile file = ApplyEdits(ReadModel(ReadModelFile(folder.Write(name, bytes))), {});
    return ReadFile(WriteModel(file, folder.path() + "/out-" + name));
  };
  std::mt19937 random(2);
  const std::string binary = RandomSavedModel(random).SerializeAsString() + kUnknownField;
  CHECK(written("m.pb", binary) == binary);
  const std::string text = "node { name: 'b' op: 'B' input: 'a' mine { x: 1 } } " + kTwoNodes;
  CHECK(ParseModelFile(written("m.pbtxt", text), "m").bytes == ParseModelFile(text, "m").bytes);
}

TEST_CASE("real models are written unchanged") {
  SKIP_WITHOUT_SHARED();
  for (const char* kind : {"models/real", "models/runnable", "models/faulty"}) {
    for (const auto& entry : std::filesystem::directory_iterator(SharedPath(kind))) {
      if (entry.path().extension() == ".tsv") continue;
      INFO(entry.path());
      const TempFolder folder;
      const ModelFile file = ReadModelFile(entry.path());
      const std::string out = WriteModel(ApplyEdits(ReadModel(file), {}), folder.path() + "/out");
      CHECK((ReadModelFile(out).bytes == file.bytes));
    }
  }
}

}  // namespace opcompat
