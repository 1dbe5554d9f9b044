#include <csignal>
#include <filesystem>

#include "base/file.h"
#include "base/installation.h"
#include "graph/file/model_file.h"
#include "graph/file/wire.h"
#include "graphs.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

using Texts = std::vector<std::string>;

const std::string kMatrix = PlaceholderOf("x", "float", "-1 4");
const std::string kLogProduct = kMatrix + NodeOf("y", "Xlog1py", "x x", "T=float");

Texts InputsOf(const pb::NodeDef& node) { return {node.input().begin(), node.input().end()}; }

// A SavedModel whose one signature fetches y. `rest` has more fields of its meta graph.
std::string SavedModelOf(const std::string& graph, const std::string& rest = "") {
  return "saved_model_schema_version: 1 meta_graphs { meta_info_def { tags: 'serve' "
         "stripped_op_list { "
         "op { name: 'Placeholder' } op { name: 'Xlog1py' input_arg { name: 'x' } input_arg { "
         "name: "
         "'y' } output_arg { name: 'z' } } } } graph_def { versions { producer: 2129 min_consumer: "
         "12 } " +
         graph +
         " } signature_def { key: 'predict' value { inputs { key: 'x' value { name: 'x:0' dtype: "
         "DT_FLOAT } } outputs { key: 'y' value { name: 'y:0' } } } } " +
         rest + " }";
}

pb::MetaGraphDef MetaGraphAt(const std::string& folder) {
  pb::SavedModel model;
  REQUIRE(model.ParseFromString(ReadModelFile(folder).bytes));
  return model.meta_graphs(0);
}

}  // namespace

TEST_CASE("only what the target cannot take is rewritten, and a second run changes nothing") {
  const TempFolder folder;
  const std::string text =
      "# mine\n" + kLogProduct +
      NodeOf("z", "MatMul", "y y", "T=float; transpose_a=b: true; grad_a=b: false");
  folder.Write("in.pbtxt", text);
  const auto convert = [&](const char* in, const char* target, const char* out) {
    const ProcessResult result =
        RunOpcompat({"convert", in, "--to", target, "-o", out}, folder.path());
    CHECK(result.status == 0);
    return result.output;
  };
  CHECK_CONTAINS(convert("in.pbtxt", "tf:2.9", "same.pbtxt"),
                 "Needs no change. Should run on tf:2.9.1.");
  CHECK(ReadFile(folder.path() + "/same.pbtxt") == text);
  const std::string for_2_4 = convert("in.pbtxt", "tf:2.4", "new.pb");
  CHECK_CONTAINS(for_2_4,
                 "Results: exact\nChanged: MatMul, attr 'grad_a' dropped, which was at its default "
                 "(1 node, exact)\n");
  CHECK_LACKS(for_2_4, "Xlog1py");
  CHECK_CONTAINS(convert("in.pbtxt", "tf:1.14", "old.pb"), "Results: equal within rounding\n");
  CHECK_CONTAINS(convert("old.pb", "tf:1.14", "again.pb"), "Needs no change.");
  CHECK(ReadFile(folder.path() + "/again.pb") == ReadFile(folder.path() + "/old.pb"));
  CHECK(ReadFile(folder.path() + "/in.pbtxt") == text);
}

TEST_CASE("what cannot be converted is named, and nothing is written without --partial") {
  const std::string graph = kLogProduct + NodeOf("odd", "Dawsn", "y", "T=float");
  const Converted refused = ConvertGraph(graph, {"--to", "tf:1.14"});
  CHECK(refused.status == 1);
  CHECK(refused.graph.node().empty());
  CHECK(refused.report["title"] ==
        "Cannot be converted for tf:1.14.0, because of Dawsn. The oldest release that can be "
        "reached is tf:2.4.3.");
  CHECK(refused.report["conversion"]["not_rewritten"][0]["nodes"][0]["node"] == "odd");
  CHECK(refused.report["findings"][0]["location"]["line"] == 3);
  const Converted partial =
      ConvertGraph(graph, {"--to", "tf:1.14", "--partial", "--fail-on", "never"});
  CHECK(partial.status == 1);
  CHECK(partial.Node("y").op() == "SelectV2");
  CHECK(ConvertGraph(kLogProduct, {"--to", "tf:1.14", "--dry-run"}).graph.node().empty());
}

TEST_CASE("a rewrite declines unless the graph proves its condition") {
  const auto reason = [](const std::string& graph) {
    const Converted converted = ConvertGraph(graph, {"--to", "tf:1.14"});
    CHECK(converted.status == 1);
    return converted.Reason();
  };
  const std::string any = NodeOf("x", "Placeholder", "", "dtype=float");
  CHECK(
      reason(any + NodeOf("y", "Einsum", "x x", "T=float; N=i: 2; equation=s: '...a,...a->...'")) ==
      "the rank of input 0 is unknown");
  CHECK(reason(kMatrix + PlaceholderOf("k", "int32", "") + ConstantOf("pad", "float", "", "") +
               NodeOf("y", "MatrixDiagPartV3", "x k pad", "T=float")) == "k is not a constant");
  CHECK(reason(kMatrix + ConstantOf("pad", "float", "", "") +
               NodeOf("y", "MatrixDiagPartV3", "x pad pad", "T=float")) ==
        "an input has the wrong dtype");
  // An attr of a later release may mean anything.
  CHECK_CONTAINS(reason(kMatrix + NodeOf("y", "Xlog1py", "x x", "T=float; base=i: 2")),
                 "attr 'base'");
}

TEST_CASE("an ignored attr and a new need for a GPU are failures, although model only warns") {
  const std::string ignoring =
      kMatrix + ConstantOf("at", "int32", "1 1", "int_val: 9") +
      NodeOf("y", "GatherNd", "x at",
             "Tparams=float; Tindices=int32; bad_indices_policy=s: 'IGNORE'");
  CHECK(ConvertGraph(ignoring, {"--to", "tf:2.9"}).status == 1);
  const std::string unsigned_less =
      PlaceholderOf("x", "uint64", "2") + NodeOf("y", "Less", "x x", "T=uint64");
  CHECK(ConvertGraph(unsigned_less, {"--to", "tf:2.4"}).status == 1);
  // 1.14 refuses this and 2.4 does not, so it is not known of the releases between them.
  const std::string transposed =
      ConstantOf("size", "int32", "2", "int_val: 4") + PlaceholderOf("x", "float", "1 4 4 1") +
      PlaceholderOf("w", "float", "1 1 1 1") +
      NodeOf("y", "Conv2DBackpropInput", "size w x",
             "T=float; padding=s: 'SAME'; strides=list { i: [1, 1, 1, 1] }");
  CHECK(ConvertGraph(transposed, {"--to", "tf:1.15"}).report["conversion"]["oldest_reachable"] ==
        "tf:2.4.3");
}

TEST_CASE("layouts are transposed unless there is a GPU, and pins go only with --device cpu") {
  const std::string pool =
      PlaceholderOf("x", "float", "1 2 4 4") +
      NodeOf("y", "MaxPool", "x",
             "T=float; data_format=s: 'NCHW'; padding=s: 'SAME'; ksize=list { i: [1, 1, 2, 2] }; "
             "strides=list { i: [1, 1, 2, 2] }",
             "device: '/gpu:0'");
  CHECK(ConvertGraph(pool, {"--to", "tf:2.14", "--device", "gpu"}).Changes().empty());
  const Converted anywhere = ConvertGraph(pool, {"--to", "tf:2.14"});
  CHECK(anywhere.Node("y").op() == "Transpose");
  CHECK_CONTAINS(anywhere.report["title"], "but needs a GPU");
  const Converted on_cpu = ConvertGraph(pool, {"--to", "tf:2.14", "--device", "cpu"});
  CHECK(on_cpu.status == 0);
  for (const pb::NodeDef& node : on_cpu.graph.node()) CHECK(node.device().empty());
}

TEST_CASE("a replaced node keeps its name, its outputs, its control edges and its other fields") {
  const Converted converted = ConvertGraph(
      kMatrix + NodeOf("first", "NoOp", "") + NodeOf("y/Cast", "NoOp", "") +
          ConstantOf("k", "int32", "", "int_val: 2") +
          NodeOf("y", "TopKV2", "x k ^first",
                 "T=float; index_type=int64; _class=list { s: 'loc:@x' }",
                 "device: '/cpu:0' experimental_debug_info { original_node_names: 'best' }") +
          NodeOf("z", "Identity", "y:1 ^y", "T=int64"),
      {"--to", "tf:2.4"});
  const pb::NodeDef& named = converted.Node("y");
  CHECK(named.op() == "IdentityN");
  CHECK(InputsOf(named) == Texts{"y/TopKV2", "y/Cast_1"});
  CHECK(named.attr(1).key() == "_class");
  CHECK(named.experimental_debug_info().original_node_names(0) == "best");
  CHECK(InputsOf(converted.Node("y/TopKV2")) == Texts{"x", "k", "^first"});
  CHECK(converted.Node("y/TopKV2").device() == "/cpu:0");
  CHECK(InputsOf(converted.Node("z")) == Texts{"y:1", "^y"});
}

TEST_CASE("an input that becomes an attr still leads to what it waited for") {
  const std::string graph = PlaceholderOf("x", "float", "1 4 4 1") + NodeOf("check", "NoOp", "") +
                            ConstantOf("size", "int32", "4", "int_val: [1, 2, 2, 1]", "^check") +
                            NodeOf("y", "MaxPoolV2", "x size size", "T=float; padding=s: 'SAME'");
  const Converted converted = ConvertGraph(graph, {"--to", "tf:1.3"});
  CHECK(converted.Node("y").op() == "MaxPool");
  CHECK(InputsOf(converted.Node("y")) == Texts{"x", "^size"});
}

TEST_CASE("a custom op moves between its versions, and the report says what that rests on") {
  const TempFolder folder;
  const std::string first =
      "REGISTER_OP(\"Clip\").Input(\"x: float\").Output(\"y: float\").Attr(\"limit: float\");\n";
  const std::string second =
      "REGISTER_OP(\"ClipV2\").Input(\"x: float\").Input(\"limit: float\").Output(\"y: float\");\n";
  const Converted converted =
      ConvertGraph(kMatrix + ConstantOf("limit", "float", "", "float_val: 1.5") +
                       NodeOf("y", "ClipV2", "x limit"),
                   {"--to", "tf:2.15+" + folder.Write("old.cc", first), "--producer",
                    folder.Write("new.cc", first + second)});
  CHECK(converted.status == 0);
  CHECK(converted.Node("y").attr(0).value().f() == 1.5);
  CHECK_CONTAINS(converted.report["notes"].dump(), "assumed from their signatures alone");
}

TEST_CASE("a default that the target does not share is spelled out") {
  const TempFolder folder;
  const auto op = [&](const char* file, int axis) {
    return folder.Write(file, fmt::format("REGISTER_OP(\"Mine\").Attr(\"axis: int = {}\");", axis));
  };
  const Converted converted =
      ConvertGraph(NodeOf("y", "Mine", ""),
                   {"--to", "tf:2.15+" + op("old.cc", -1), "--producer", op("new.cc", 7)});
  CHECK(converted.status == 0);
  CHECK(converted.Node("y").attr(0).value().i() == 7);
}

TEST_CASE("several targets get one model, also when one is too new for it") {
  const Converted converted = ConvertGraph(
      kLogProduct + NodeOf("z", "TopK", "y", "T=float; k=i: 1") + "versions { producer: 21 }",
      {"--to", "tf:1.14", "--to", "tf:2.19"});
  CHECK(converted.status == 0);
  CHECK(converted.Node("z").op() == "TopKV2");
  CHECK(converted.Node("y").op() == "SelectV2");
}

TEST_CASE("a SavedModel keeps its files, loses its fingerprint, and describes itself truly") {
  const TempFolder folder;
  folder.Write("in/saved_model.pbtxt",
               SavedModelOf(kLogProduct,
                            "collection_def { key: 'mine' value { int64_list { value: 7 } } }"));
  folder.Write("in/fingerprint.pb", "hashes");
  folder.Write("in/assets.extra/notes.txt", "kept");
  const auto convert = [&](const char* target, const char* out) {
    return RunOpcompat({"convert", "in", "--to", target, "-o", out}, folder.path());
  };
  REQUIRE(convert("tf:1.14", "old").status == 0);
  CHECK(ReadFile(folder.path() + "/old/assets.extra/notes.txt") == "kept");
  CHECK_FALSE(std::filesystem::exists(folder.path() + "/old/fingerprint.pb"));
  CHECK_CONTAINS(ReadFile(folder.path() + "/old/saved_model.pbtxt"), "int64_list");
  const pb::MetaGraphDef meta = MetaGraphAt(folder.path() + "/old");
  CHECK(meta.graph_def().versions().producer() == 38);
  CHECK(meta.graph_def().versions().min_consumer() == 12);
  Texts ops;
  for (const pb::OpDef& op : meta.meta_info_def().stripped_op_list().op()) ops.push_back(op.name());
  CHECK(ops == Texts{"Const", "Equal", "Log1p", "Mul", "Placeholder", "SelectV2"});

  REQUIRE(convert("tf:2.19", "same").status == 0);
  CHECK(ReadFile(folder.path() + "/same/fingerprint.pb") == "hashes");
  CHECK_CONTAINS(convert("tf:1.14", "old").errors, "exists");
  CHECK_CONTAINS(convert("tf:1.14", "old.pb").errors, "needs a folder");
  CHECK_CONTAINS(
      RunShell("mkdir here; cd here; opcompat convert ../in --to tf:2.4 -o .", folder.path())
          .output,
      "working folder");
  CHECK(convert("tf:1.14", "in").status == 2);
  CHECK(convert("tf:1.14", "in/copy").status == 2);
}

TEST_CASE("a write that fails leaves no output") {
  const TempFolder folder;
  folder.Write("in/saved_model.pbtxt", SavedModelOf(kLogProduct));
  folder.Write("in/assets.extra/large", std::string(20000, 'x'));
  CHECK(RunShell("ulimit -f 8; opcompat convert in --to tf:1.14 -o out", folder.path()).status ==
        2);
  CHECK(RunShell("ls -A", folder.path()).output == "in\n");
}

TEST_CASE("a saved gradient goes only where it is in the way, and the objects keep their places") {
  const TempFolder folder;
  const auto function = [](const char* name, const char* op) {
    return fmt::format(
        "function {{ signature {{ name: '{}' input_arg {{ name: 'a' type: DT_FLOAT }} }} {} }}",
        name, InnerNodeOf("n", op, "a", "T=float"));
  };
  folder.Write(
      "in.pbtxt",
      SavedModelOf(
          kMatrix + NodeOf("y", "Neg", "x", "T=float") + "library { " +
              function("Captures", "Neg") + function("Plain", "Neg") +
              "registered_gradients { gradient_func: 'Captures' registered_op_type: 'A' } "
              "registered_gradients { gradient_func: 'Plain' registered_op_type: 'B' } }",
          "object_graph_def { nodes { user_object {} } nodes { captured_tensor {} } "
          "nodes { user_object { identifier: 'last' } } concrete_functions { key: 'Captures' "
          "value { bound_inputs: 1 } } concrete_functions { key: 'Plain' value {} } }"));
  CHECK_CONTAINS(
      RunOpcompat({"convert", "in.pbtxt", "--to", "tf:2.4", "--loader", "session", "-o", "same.pb"},
                  folder.path())
          .output,
      "Needs no change.");
  REQUIRE(RunOpcompat({"convert", "in.pbtxt", "--to", "tf:2.4", "-o", "out.pb"}, folder.path())
              .status == 0);
  const pb::MetaGraphDef meta = MetaGraphAt(folder.path() + "/out.pb");
  const pb::FunctionDefLibrary& library = meta.graph_def().library();
  REQUIRE(library.function_size() == 1);
  CHECK(library.function(0).signature().name() == "Plain");
  CHECK(library.registered_gradients_size() == 1);
  CHECK(meta.object_graph_def().concrete_functions_size() == 1);
  CHECK(meta.object_graph_def().nodes(1).has_user_object());
  CHECK(meta.object_graph_def().nodes(2).user_object().identifier() == "last");
}

TEST_CASE("a saved argument that an old loader cannot decode is dropped if it is a hint") {
  const auto field = [](int number, const std::string& content) {
    return WireHeader(number, content.size()) + content;
  };
  const auto convert = [&](const std::string& argument, const char* target) {
    pb::SavedModel model;
    REQUIRE(model.ParseFromString(
        ParseModelFile(SavedModelOf(kMatrix + NodeOf("y", "Neg", "x", "T=float"),
                                    "object_graph_def { nodes { user_object {} } "
                                    "concrete_functions { key: 'F' value {} } }"),
                       "m.pbtxt")
            .bytes));
    REQUIRE(model.mutable_meta_graphs(0)
                ->mutable_object_graph_def()
                ->mutable_concrete_functions(0)
                ->mutable_value()
                ->ParseFromString(field(3, argument)));
    const TempFolder folder;
    return RunForJson({"convert", folder.Write("m.pb", model.SerializeAsString()), "--to", target,
                       "--dry-run"})["conversion"];
  };
  const std::string item = field(1, field(1, ""));
  const std::string variable =
      field(34, "\x08\x09" + field(2, field(52, item + item + item + item)));
  CHECK(convert(variable, "tf:2.11")["changes"].empty());
  CHECK(convert(variable, "tf:2.10")["changes"].size() == 1);
  CHECK(convert(variable, "tf:2.10")["converted"] == true);
  const std::string tensor = field(51, field(1, field(55, "")));
  CHECK(convert(tensor, "tf:2.9")["oldest_reachable"] == "tf:2.13.1");
}

TEST_CASE("a demand to compile goes where there is no XLA, unless that changes random numbers") {
  const auto compiled = [](const std::string& node) {
    return ConstantOf("x", "int32", "2", "int_val: [1, 2]") +
           NodeOf("y", "PartitionedCall", "x",
                  "Tin=list { type: DT_INT32 }; Tout=list { type: DT_FLOAT }; f=func { name: 'F' "
                  "}; _XlaMustCompile=b: true") +
           "library { function { signature { name: 'F' input_arg { name: 'a' type: DT_INT32 } "
           "output_arg { name: 'r' "
           "type: DT_FLOAT } } attr { key: '_XlaMustCompile' value { b: true } } " +
           node + " } }";
  };
  const std::string casting = compiled(InnerNodeOf("n", "Cast", "a", "SrcT=int32; DstT=float") +
                                       "ret { key: 'r' value: 'n:y:0' }");
  CHECK(ConvertGraph(casting, {"--to", "tf:2.9"}).Changes().empty());
  const Converted plain = ConvertGraph(casting, {"--to", "tf:2.6"});
  CHECK(plain.status == 0);
  CHECK_LACKS(plain.graph.DebugString(), "_XlaMustCompile");
  const Converted random = ConvertGraph(
      compiled(InnerNodeOf("n", "StatelessRandomNormal", "a a", "T=int32; Tseed=int32") +
               "ret { key: 'r' value: 'n:output:0' }"),
      {"--to", "tf:2.6"});
  CHECK(random.status == 1);
  CHECK(random.Reason() == "StatelessRandomNormal would draw other numbers without XLA");
}

TEST_CASE(
    "a text file loses the hints that the target could not parse, and a binary one keeps them") {
  const TempFolder folder;
  folder.Write("in.pbtxt",
               kMatrix + NodeOf("y", "Xlog1py", "x x", "T=float",
                                "experimental_type { type_id: TFT_PRODUCT } "
                                "experimental_debug_info { original_func_names: 'f' }"));
  const auto keys = [&](const char* file, const char* target) {
    return FindingKeys(RunForJson({"model", file, "--against", target}, folder.path()));
  };
  CHECK(keys("in.pbtxt", "tf:2.6") ==
        std::set<std::string>{"error text-field-unknown  experimental_type"});
  CHECK(keys("in.pbtxt", "tf:2.7").empty());
  for (const char* out : {"out.pbtxt", "out.pb"}) {
    CHECK(
        RunOpcompat({"convert", "in.pbtxt", "--to", "tf:1.14", "-o", out}, folder.path()).status ==
        0);
    CHECK(keys(out, "tf:1.14").empty());
  }
  CHECK_LACKS(ReadFile(folder.path() + "/out.pbtxt"), "experimental_type");
  CHECK_CONTAINS(ParseGraph(ReadFile(folder.path() + "/out.pb")).DebugString(),
                 "experimental_type");
}

TEST_CASE("model says which faults convert would fix") {
  const TempFolder folder;
  folder.Write("easy.pbtxt", kLogProduct);
  folder.Write("hard.pbtxt", kLogProduct + NodeOf("odd", "Dawsn", "y", "T=float"));
  CHECK_CONTAINS(RunOpcompat({"model", "easy.pbtxt", "--against", "tf:1.14"}, folder.path()).output,
                 "To convert it: opcompat convert easy.pbtxt --to tf:1.14.0 -o OUT\n");
  CHECK_LACKS(RunOpcompat({"model", "hard.pbtxt", "--against", "tf:1.14"}, folder.path()).output,
              "To convert it");
  const nlohmann::json report =
      RunForJson({"model", "hard.pbtxt", "--against", "tf:1.14"}, folder.path());
  REQUIRE(report["blockers"].size() == 2);
  for (const nlohmann::json& blocker : report["blockers"]) {
    CHECK(blocker["convertible_for"] == (blocker["op"] == "Dawsn" ? Texts{} : Texts{"tf:1.14.0"}));
  }
}

TEST_CASE("a model is converted to the ops of a converter's list") {
  const TempFolder folder;
  const std::string list = folder.Write("ops.txt", "Equal\nLog1p\nMul\nSelectV2\n");
  const Converted converted = ConvertGraph(kLogProduct, {"--to-list", list});
  CHECK(converted.status == 0);
  CHECK(converted.Changes() == Texts{"Xlog1py, expressed with a selection"});
  const Converted refused =
      ConvertGraph(kLogProduct, {"--to-list", folder.Write("short.txt", "Equal\nMul\nSelectV2\n")});
  CHECK(refused.status == 1);
  CHECK_CONTAINS(refused.Reason(), "its rewrite needs Log1p");

  const std::string model =
      folder.Write("g.pbtxt", kLogProduct + NodeOf("odd", "Dawsn", "y", "T=float"));
  const nlohmann::json report = RunForJson({"coverage", "--list", list, "--model", model});
  CHECK_CONTAINS(report["title"], "'opcompat convert' can replace 1 of them.");
  for (const nlohmann::json& finding : report["findings"]) {
    CHECK((finding["fix"].dump().find("--to-list") != std::string::npos) ==
          (finding["op"] == "Xlog1py"));
  }
}

TEST_CASE("a kill at any moment leaves no SavedModel or a whole one") {
  const TempFolder folder;
  folder.Write("in/saved_model.pbtxt", SavedModelOf(kLogProduct));
  for (int number = 0; number < 200; ++number)
    folder.Write(fmt::format("in/assets.extra/{}", number), "kept");
  // Each round waits longer, until one lets the program finish.
  for (auto delay = std::chrono::microseconds(2000);; delay += delay / 8) {
    Subprocess convert(
        {.arguments = {SiblingProgram("opcompat"), "convert", "in", "--to", "tf:1.14", "-o", "out"},
         .folder = folder.path()});
    const int status = convert.Wait(std::chrono::steady_clock::now() + delay);
    if (std::filesystem::exists(folder.path() + "/out")) break;
    REQUIRE(status == -SIGKILL);
  }
  CHECK(
      RunShell("diff -r {in,out}/assets.extra; opcompat model out --against tf:1.14", folder.path())
          .status == 0);
}

}  // namespace opcompat
