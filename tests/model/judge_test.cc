#include "model/judge.h"

#include <fmt/format.h>

#include <array>
#include <map>

#include "base/text.h"
#include "model/model_rules.h"
#include "models.h"
#include "support/catch.h"

namespace opcompat {
namespace {

// "<effect> <rule>" for each fault, joined by commas. The graphs here are fragments whose inputs
// name no node, so their structure is left out.
std::string Outcome(const Model& model, const std::string& against = "tf:2.19") {
  static Sources sources;
  static Targets targets(sources);
  constexpr std::array kEffects{"unchecked", "unreached", "risky", "unusable", "fails"};
  Target target = targets.Load(against);
  std::vector<std::string> parts;
  for (const auto& [fault, impact] : ModelJudge(model, nullptr, targets).Against(target).faults) {
    if (fault.rule == &kGraphMalformed) continue;
    parts.push_back(
        fmt::format("{} {}", kEffects.at(static_cast<int>(impact.effect)), fault.rule->id));
  }
  return Join(parts, ", ");
}

std::string Outcome(const std::string& graph, const std::string& against = "tf:2.19") {
  return Outcome(ReadModel(GraphFile(graph)), against);
}

std::string Called(const std::string& body) { return Node("F") + Function("F", body); }

std::string CallTo(const std::string& function, const std::string& rest = "") {
  return NodeFields(
      "PartitionedCall", 0,
      Attr("Tin", "list {}") + Attr("Tout", "list {}") + FuncAttr("f", function) + rest);
}

std::string BranchTo(const std::string& function) {
  return NodeFields("If", 1,
                    Attr("Tcond", "type: DT_BOOL") + Attr("Tin", "list {}") +
                        Attr("Tout", "list {}") + FuncAttr("then_branch", function) +
                        FuncAttr("else_branch", function));
}

std::string TopLevel(const std::string& fields) { return "node { " + fields + " }\n"; }

}  // namespace

TEST_CASE("an op must be registered, unless it is internal") {
  CHECK(Outcome(Node("BatchMatMulV3", 0), "tf:2.4") == "fails unknown-op");
  CHECK(Outcome(Node("NoOp"), "tf:2.4").empty());
  CHECK(Outcome(Node("_Arg")) == "unchecked op-unchecked");
}

TEST_CASE("an unknown attr is fatal, ignored or a risk, by release and value") {
  const auto matmul = [](const char* value) {
    return Node("MatMul", 2, TypeAttr() + Attr("grad_a", value));
  };
  CHECK(Outcome(matmul("b: false"), "tf:2.4") == "fails unknown-attr");
  CHECK(Outcome(matmul("b: false"), "tf:2.6").empty());
  CHECK(Outcome(matmul("b: true"), "tf:2.6") == "risky unknown-attr");
  CHECK(Outcome(matmul("b: true")).empty());
  CHECK(Outcome(Node("NoOp", 0, Attr("_mine", "i: 1")), "tf:2.4").empty());
}

TEST_CASE("attrs must be there and suit the op") {
  CHECK(Outcome(Node("Neg", 1)) == "fails missing-attr");
  CHECK(Outcome(Node("MatMul", 2, TypeAttr())).empty());
  CHECK(Outcome(Node("Neg", 1, TypeAttr("DT_STRING"))) == "fails dtype-not-allowed");
  CHECK(Outcome(Node("Neg", 1, TypeAttr("DT_FLOAT_REF"))) == "fails attr-value");
  CHECK(Outcome(Node("AddN", 0, TypeAttr() + Attr("N", "i: 0"))) == "fails attr-value");
  CHECK(Outcome(Node("MatMul", 2, TypeAttr() + Attr("transpose_a", ""))) == "fails attr-value");
  CHECK(Outcome(Node("Squeeze", 1, TypeAttr() + Attr("squeeze_dims", ""))).empty());
  CHECK(Outcome(Node("Neg", 1, TypeAttr("DT_STRING") + TypeAttr())).empty());
}

TEST_CASE("a dtype must exist in the release, and should have a kernel") {
  const std::string input = Node("Placeholder", 0, Attr("dtype", "type: DT_FLOAT8_E5M2"));
  CHECK(Outcome(input, "tf:2.11") == "fails dtype-not-allowed");
  CHECK(Outcome(input, "tf:2.12").empty());
  CHECK(Outcome(Node("FloorDiv", 2, TypeAttr("DT_COMPLEX64")), "tf:2.19") ==
        "risky kernel-missing");
  CHECK(Outcome(Node("FloorDiv", 2, TypeAttr())).empty());
}

TEST_CASE("data inputs are counted, and a list in a function is not taken for one") {
  CHECK(Outcome(Node("Add", 1, TypeAttr())) == "fails input-count");
  CHECK(Outcome(Node("Neg", 1, TypeAttr() + "input: '^x'")).empty());
  const std::string three = TypeAttr() + Attr("N", "i: 3");
  CHECK(Outcome(Called(NodeFields("AddN", 0, three + "input: 'split:output'"))).empty());
  CHECK(Outcome(Called(NodeFields("AddN", 0, three + "input: 'split:output:0'"))) ==
        "fails input-count");
  CHECK(Outcome(Called(NodeFields("AddN", 4, three + "input: 'split:output'"))) ==
        "fails input-count");
  CHECK(Outcome(Node("F", 3, Attr("N", "i: 3")) +
                Function("F", NodeFields("AddN", 1, three),
                         "input_arg { name: 'x' type: DT_FLOAT number_attr: 'N' } "
                         "attr { name: 'N' type: 'int' }"))
            .empty());
}

TEST_CASE("versions decide on deprecated ops and on consumers") {
  const std::string top_k = Node("TopK", 1, TypeAttr() + Attr("k", "i: 1"));
  CHECK(Outcome(top_k + "versions { producer: 7 }") == "fails deprecated-op");
  CHECK(Outcome(top_k + "versions { producer: 6 }").empty());
  CHECK(Outcome("versions { min_consumer: 39 }", "tf:1.14") == "fails graph-version");
  CHECK(
      Outcome("versions { min_consumer: 38 producer: 9999 bad_consumers: 37 }", "tf:1.14").empty());
  CHECK(Outcome("versions { bad_consumers: 38 }", "tf:1.14") == "fails graph-version");
  CHECK(Outcome("versions { producer: -1 }") == "fails graph-version");
}

TEST_CASE("releases differ in what they do with functions") {
  const std::string unknown = Called(NodeFields("Mine", 0, ""));
  CHECK(Outcome(Function("F", NodeFields("NoOp", 0, "")), "tf:1.1") ==
        "fails function-unsupported");
  CHECK(Outcome(Function("F", NodeFields("NoOp", 0, "")), "tf:1.3").empty());
  CHECK(Outcome(Called(NodeFields("NoOp", 0, "")), "tf:1.3") == "fails function-unsupported");
  CHECK(Outcome(unknown, "tf:1.10") == "unusable unknown-op");
  CHECK(Outcome(unknown, "tf:1.14") == "fails unknown-op");
  CHECK(Outcome(Function("Abs", NodeFields("NoOp", 0, ""))) == "fails function-name-taken");
}

TEST_CASE("only what shape inference meets in a function stops the import") {
  const std::string faulty = Function("F", NodeFields("Mine", 0, ""));
  CHECK(Outcome(faulty) == "unreached unknown-op");
  CHECK(Outcome(TopLevel(CallTo("G")) + Function("G", CallTo("F")) + faulty) == "fails unknown-op");
  CHECK(Outcome(TopLevel(CallTo("F", Attr("_disable_call_shape_inference", "b: true"))) + faulty) ==
        "unusable unknown-op");
  CHECK(Outcome(TopLevel(BranchTo("G")) + Function("G", CallTo("F")) + faulty) ==
        "unusable unknown-op");
  CHECK(Outcome(TopLevel(BranchTo("F"))) == "unusable function-missing");
  CHECK(Outcome(Called(NodeFields("Neg", 1, ""))) == "fails missing-attr");
  CHECK(Outcome(Called(NodeFields("Neg", 1, TypeAttr("DT_STRING")))) ==
        "unusable dtype-not-allowed");
  CHECK(Outcome(Called(NodeFields("TopK", 1, TypeAttr()))) == "fails missing-attr");
  CHECK(Outcome(Called(NodeFields("RegexReplace", 3, Attr("replace_global", "i: 1")))) ==
        "unusable attr-value");
}

TEST_CASE("a placeholder is judged by the dtypes that callers give it") {
  const std::string generic = "attr { name: 'T' type: 'type' }";
  const std::string library =
      Function("F", NodeFields("G", 0, Attr("T", "placeholder: 'T'")), generic) +
      Function("G", NodeFields("Neg", 1, Attr("T", "placeholder: 'T'")), generic);
  CHECK(Outcome(Node("F", 0, TypeAttr()) + library).empty());
  CHECK(Outcome(Node("F", 0, TypeAttr("DT_STRING")) + library) == "unusable dtype-not-allowed");
}

TEST_CASE("recursive and deeply nested functions end normally") {
  CHECK(Outcome(Called(CallTo("G")) + Function("G", CallTo("F"))) == "fails function-recursive");
  CHECK(Outcome(Called(BranchTo("F"))).empty());

  constexpr int kDepth = 30000;
  pb::GraphDef graph;
  graph.add_node()->set_op("F0");
  for (int level = 0; level < kDepth; ++level) {
    pb::FunctionDef& function = *graph.mutable_library()->add_function();
    function.mutable_signature()->set_name(fmt::format("F{}", level));
    function.add_node_def()->set_op(fmt::format("F{}", level + 1));
  }
  CHECK(Outcome(ReadModel(ParseModelFile(graph.SerializeAsString(), "deep.pb"))) ==
        "fails unknown-op");
}

TEST_CASE("every meta graph counts, with the functions of its objects and its own defaults") {
  const auto saved = [](const std::string& second) {
    return ReadModel(ParseModelFile(
        "meta_graphs { graph_def { " + Node("NoOp") + " } } meta_graphs { " + second + " }",
        "m.pbtxt"));
  };
  const std::string graph = "graph_def { " + Function("F", NodeFields("Mine", 0, "")) + " } ";
  CHECK(Outcome(saved(graph)) == "unreached unknown-op");
  CHECK(Outcome(saved(graph + "object_graph_def { concrete_functions { key: 'F' } }")) ==
        "unusable unknown-op");
  const auto with_default = [&](const char* value) {
    return saved(
        fmt::format("meta_info_def {{ stripped_op_list {{ op {{ name: 'MatMul' attr {{ name: "
                    "'transpose_a' default_value {{ b: {} }} }} }} }} }} graph_def {{ {} }}",
                    value, Node("MatMul", 2, TypeAttr())));
  };
  CHECK(Outcome(with_default("true")) == "risky default-differs");
  CHECK(Outcome(with_default("false")).empty());
}

TEST_CASE("a misspelt field of a text graph is not passed over") {
  CHECK(Outcome(Node("NoOp", 0, "inptu: 'x'")) == "risky field-unchecked");
  CHECK(Outcome(Node("NoOp", 0,
                     "device: '/cpu:0' experimental_debug_info { original_node_names: 'a' }"))
            .empty());
}

TEST_CASE("loads is what the real releases said") {
  SKIP_WITHOUT_SHARED();
  std::map<std::string, std::vector<TsvRow>> rows_by_model;
  for (const TsvRow& row : ReadTsv(SharedPath("models/verdicts.tsv"))) {
    rows_by_model[row.at("model")].push_back(row);
  }
  Sources sources;
  Targets targets(sources);
  for (const auto& [name, rows] : rows_by_model) {
    const std::string path = SharedPath("models/" + name);
    if (rows.front().at("cause") == "unparsable") {
      CHECK_THROWS_AS(ReadModelFile(path), Error);
      continue;
    }
    const Model model = ReadModel(ReadModelFile(path));
    ModelJudge judge(model, nullptr, targets);
    for (const TsvRow& row : rows) {
      INFO(name << " on " << row.at("release"));
      const ModelVerdict verdict = judge.Against(targets.Load("tf:" + row.at("release")));
      CHECK(verdict.loads == (row.at("verdict") == "loads"));
      bool has_cause = row.at("cause").empty() || row.at("cause") == "other";
      for (const auto& [fault, impact] : verdict.faults) {
        has_cause = has_cause || (fault.rule->id == row.at("cause") && impact.Blocks());
      }
      CHECK(has_cause);
    }
  }
}

TEST_CASE("a placeholder stands only in a function") {
  CHECK(Outcome(Node("Neg", 1, Attr("T", "placeholder: 'T'"))) == "fails attr-value");
}

TEST_CASE("an internal op is a risk in a release that has no kernel for it") {
  CHECK(Outcome(Node("_SwitchN"), "tf:1.14") == "risky kernel-missing, unchecked op-unchecked");
  CHECK(Outcome(Node("_SwitchN"), "tf:2.4") == "unchecked op-unchecked");
}

}  // namespace opcompat
