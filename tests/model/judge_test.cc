#include "model/judge.h"

#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "models.h"
#include "support/catch.h"

namespace opcompat {
namespace {

std::string CallTo(const std::string& function, const std::string& rest = "") {
  return NodeFields(
      "PartitionedCall", 0,
      Attr("Tin", "list {}") + Attr("Tout", "list {}") + FuncAttr("f", function) + rest);
}

// An If whose condition is x.
std::string BranchTo(const std::string& function) {
  return NodeFields("If", 1,
                    Attr("Tcond", "type: DT_FLOAT") + Attr("Tin", "list {}") +
                        Attr("Tout", "list {}") + FuncAttr("then_branch", function) +
                        FuncAttr("else_branch", function));
}

std::string TopLevel(const std::string& fields) { return Fed("x") + "node { " + fields + " }\n"; }

}  // namespace

TEST_CASE("an op must be registered, unless it is internal") {
  CHECK(Effects(NodeText("BatchMatMulV3", 0), {"tf:2.4"}) == "fails unknown-op");
  CHECK(Effects(NodeText("NoOp"), {"tf:2.4"}).empty());
  CHECK(Effects(NodeText("_Arg")) == "unchecked op-unchecked");
}

TEST_CASE("an unknown attr is fatal, ignored or a risk, by release and value") {
  const auto summing = [](const char* value) {
    return Fed("x") + Fed("i", "DT_INT32") +
           Named("n", "SparseSegmentSum",
                 "input: ['x', 'i', 'i'] " + TypeAttr() + Attr("sparse_gradient", value));
  };
  const auto gathering = [](const char* value) {
    return Fed("x", "DT_INT32") +
           NodeText("GatherNd", 2,
                    Attr("Tparams", "type: DT_INT32") + Attr("Tindices", "type: DT_INT32") +
                        Attr("bad_indices_policy", value));
  };
  CHECK(Effects(gathering("s: ''"), {"tf:2.4"}) == "fails unknown-attr");
  CHECK(Effects(gathering("s: ''"), {"tf:2.6"}).empty());
  CHECK(Effects(gathering("s: 'IGNORE'"), {"tf:2.6"}) == "risky unknown-attr");
  CHECK(Effects(gathering("s: 'IGNORE'")).empty());
  // This attr cannot change results.
  CHECK(Effects(summing("b: true"), {"tf:2.4"}) == "fails unknown-attr");
  CHECK(Effects(summing("b: true"), {"tf:2.6"}).empty());
  CHECK(Effects(NodeText("NoOp", 0, Attr("_mine", "i: 1")), {"tf:2.4"}).empty());
}

TEST_CASE("attrs must be there and suit the op") {
  CHECK(Effects(Fed("x") + NodeText("Neg", 1)) == "fails missing-attr");
  CHECK(Effects(Applying("MatMul", 2)).empty());
  CHECK(Effects(Applying("Neg", 1, "", "DT_STRING")) == "fails dtype-not-allowed");
  CHECK(Effects(Fed("x") + NodeText("Neg", 1, TypeAttr("DT_FLOAT_REF"))) == "fails attr-value");
  CHECK(Effects(Applying("AddN", 0, Attr("N", "i: 0"))) == "fails attr-value");
  CHECK(Effects(Applying("MatMul", 2, Attr("transpose_a", ""))) == "fails attr-value");
  CHECK(Effects(Applying("Squeeze", 1, Attr("squeeze_dims", ""))).empty());
  CHECK(Effects(Fed("x") + NodeText("Neg", 1, TypeAttr("DT_STRING") + TypeAttr())).empty());
}

TEST_CASE("a dtype must exist in the release, and should have a kernel") {
  const std::string input = NodeText("Placeholder", 0, Attr("dtype", "type: DT_FLOAT8_E5M2"));
  CHECK(Effects(input, {"tf:2.11"}) == "fails dtype-not-allowed");
  CHECK(Effects(input, {"tf:2.12"}).empty());
  CHECK(Effects(Applying("FloorDiv", 2, "", "DT_COMPLEX64"), {"tf:2.19"}) ==
        "risky kernel-missing");
  CHECK(Effects(Applying("FloorDiv", 2)).empty());
}

TEST_CASE("data inputs are counted, and a list in a function is not taken for one") {
  CHECK(Effects(Applying("Add", 1)) == "fails input-count");
  CHECK(Effects(Applying("Neg", 1, "input: '^x'")).empty());
  const std::string three = TypeAttr() + Attr("N", "i: 3");
  const auto adding = [&](int inputs, const std::string& parts) {
    return Called(NodeFields("AddN", inputs, three + "input: '" + parts + "'") +
                  "} node_def { name: 'parts' op: 'Unpack' input: 'x' " + TypeAttr() +
                  Attr("num", "i: 3"));
  };
  CHECK(Effects(adding(0, "parts:output")).empty());
  CHECK(Effects(adding(0, "parts:output:0")) == "fails input-count");
  CHECK(Effects(adding(4, "parts:output")) == "fails input-count");
  CHECK(Effects(Fed("x") + NodeText("F", 3, Attr("N", "i: 3")) +
                Function("F", NodeFields("AddN", 1, three),
                         "input_arg { name: 'x' type: DT_FLOAT number_attr: 'N' } "
                         "attr { name: 'N' type: 'int' }"))
            .empty());
}

TEST_CASE("versions decide on deprecated ops and on consumers") {
  const std::string top_k = Applying("TopK", 1, Attr("k", "i: 1"));
  CHECK(Effects(top_k + "versions { producer: 7 }", {"tf:2.12"}) == "fails deprecated-op");
  CHECK(Effects(top_k + "versions { producer: 6 }", {"tf:2.12"}).empty());
  CHECK(Effects("versions { min_consumer: 39 }", {"tf:1.14"}) == "fails graph-version");
  CHECK(Effects("versions { min_consumer: 38 producer: 9999 bad_consumers: 37 }", {"tf:1.14"})
            .empty());
  CHECK(Effects("versions { bad_consumers: 38 }", {"tf:1.14"}) == "fails graph-version");
  CHECK(Effects("versions { producer: -1 }") == "fails graph-version");
}

TEST_CASE("releases differ in what they do with functions") {
  const std::string unknown = Called(NodeFields("Mine", 0, ""));
  CHECK(Effects(Function("F", NodeFields("NoOp", 0, "")), {"tf:1.1"}) ==
        "fails function-unsupported");
  CHECK(Effects(Function("F", NodeFields("NoOp", 0, "")), {"tf:1.3"}).empty());
  CHECK(Effects(Called(NodeFields("NoOp", 0, "")), {"tf:1.3"}) == "fails function-unsupported");
  CHECK(Effects(unknown, {"tf:1.10"}) == "unusable unknown-op");
  CHECK(Effects(unknown, {"tf:1.14"}) == "fails unknown-op");
  CHECK(Effects(Function("Abs", NodeFields("NoOp", 0, ""))) == "fails function-name-taken");
}

TEST_CASE("only what shape inference meets in a function stops the import") {
  const std::string faulty = Function("F", NodeFields("Mine", 0, ""));
  CHECK(Effects(faulty) == "unreached unknown-op");
  CHECK(Effects(TopLevel(CallTo("G")) + Function("G", CallTo("F")) + faulty) == "fails unknown-op");
  CHECK(Effects(TopLevel(CallTo("F", Attr("_disable_call_shape_inference", "b: true"))) + faulty) ==
        "unusable unknown-op");
  CHECK(Effects(TopLevel(BranchTo("G")) + Function("G", CallTo("F")) + faulty) ==
        "unusable unknown-op");
  CHECK(Effects(TopLevel(BranchTo("F"))) == "unusable function-missing");
  CHECK(Effects(Called(NodeFields("Neg", 1, ""))) == "fails missing-attr");
  CHECK(Effects(Called(NodeFields("Neg", 1, TypeAttr("DT_STRING")), "DT_STRING")) ==
        "unusable dtype-not-allowed");
  CHECK(Effects(Called(NodeFields("TopK", 1, TypeAttr()))) == "fails missing-attr");
  CHECK(Effects(Called(NodeFields("RegexReplace", 3, Attr("replace_global", "i: 1")),
                       "DT_STRING")) == "unusable attr-value");
}

TEST_CASE("a placeholder is judged by the dtypes that callers give it") {
  const std::string generic =
      "input_arg { name: 'x' type_attr: 'T' } attr { name: 'T' type: 'type' }";
  const std::string library =
      Function("F", NodeFields("G", 1, Attr("T", "placeholder: 'T'")), generic) +
      Function("G", NodeFields("Neg", 1, Attr("T", "placeholder: 'T'")), generic);
  CHECK(Effects(Applying("F", 1) + library).empty());
  CHECK(Effects(Applying("F", 1, "", "DT_STRING") + library) == "unusable dtype-not-allowed");
}

TEST_CASE("recursive and deeply nested functions end normally") {
  const std::string calling = NodeText("F") + Function("F", CallTo("G"));
  CHECK(Effects(calling + Function("G", CallTo("F"))) == "fails function-recursive");
  const std::string condition = "} node_def { name: 'c' op: 'Const' " +
                                Attr("dtype", "type: DT_FLOAT") +
                                Attr("value", "tensor { dtype: DT_FLOAT }");
  std::string branch = BranchTo("F");
  branch.replace(branch.find("'x'"), 3, "'c:output:0'");
  CHECK(Effects(calling + Function("G", branch + condition)).empty());

  constexpr int kDepth = 30000;
  pb::GraphDef graph;
  graph.add_node()->set_op("F0");
  graph.mutable_node(0)->set_name("n");
  for (int level = 0; level < kDepth; ++level) {
    pb::FunctionDef& function = *graph.mutable_library()->add_function();
    function.mutable_signature()->set_name(fmt::format("F{}", level));
    function.add_node_def()->set_op(fmt::format("F{}", level + 1));
    function.mutable_node_def(0)->set_name("n");
  }
  CHECK(Effects(ReadModel(ParseModelFile(graph.SerializeAsString(), "deep.pb"))) ==
        "fails unknown-op");
}

TEST_CASE("every meta graph counts, with the functions of its objects and its own defaults") {
  const auto saved = [](const std::string& second) {
    return ReadModel(ParseModelFile(
        "meta_graphs { graph_def { " + NodeText("NoOp") + " } } meta_graphs { " + second + " }",
        "m.pbtxt"));
  };
  const std::string graph = "graph_def { " + Function("F", NodeFields("Mine", 0, "")) + " } ";
  CHECK(Effects(saved(graph)) == "refused unknown-op");
  const auto with_default = [&](const char* value) {
    return saved(
        fmt::format("meta_info_def {{ stripped_op_list {{ op {{ name: 'MatMul' attr {{ name: "
                    "'transpose_a' default_value {{ b: {} }} }} }} }} }} graph_def {{ {} }}",
                    value, Applying("MatMul", 2)));
  };
  CHECK(Effects(with_default("true")) == "risky default-differs");
  CHECK(Effects(with_default("false")).empty());
}

TEST_CASE("a misspelt field of a text graph is not passed over") {
  CHECK(Effects(NodeText("NoOp", 0, "inptu: 'x'")) == "risky field-unchecked");
  CHECK(Effects(NodeText("NoOp", 0,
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
  CHECK(Effects(Fed("x") + NodeText("Neg", 1, Attr("T", "placeholder: 'T'"))) ==
        "fails attr-value");
}

TEST_CASE("an internal op is a risk in a release that has no kernel for it") {
  CHECK(Effects(NodeText("_SwitchN"), {"tf:1.14"}) ==
        "risky kernel-missing, unchecked op-unchecked");
  CHECK(Effects(NodeText("_SwitchN"), {"tf:2.4"}) == "unchecked op-unchecked");
}

}  // namespace opcompat
