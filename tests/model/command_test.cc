#include <nlohmann/json.hpp>

#include "base/file.h"
#include "models.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

using Keys = std::set<std::string>;

std::string ScaleOp(const std::string& dtypes) {
  return "op { name: 'Scale' attr { name: 'T' type: 'type' allowed_values { list { type: [" +
         dtypes + "] } } } }\n";
}

}  // namespace

TEST_CASE("a survey passes if some release can use the model, and a named target must") {
  const TempFolder folder;
  const std::string model = folder.Write("g.pbtxt", Fed("x") + NodeText("AddV2", 2, TypeAttr()));
  const ProcessResult survey = RunOpcompat({"model", model});
  CHECK(survey.status == 0);
  CHECK_CONTAINS(survey.output, "Usable on: tf:1.5.1 to tf:2.21.0\n");
  CHECK_CONTAINS(survey.output,
                 "Upgrade to tf:1.5.1, the first release that accepts it, or export the model with "
                 "Add instead.");
  CHECK(RunOpcompat({"model", model, "--against", "tf:1.3", "--against", "tf:2.4"}).status == 1);
  CHECK(RunOpcompat({"model", folder.Write("mine.pbtxt", NodeText("Mine"))}).status == 1);
}

TEST_CASE("a plain list has no versions and no mercy, unless a release lends them") {
  const TempFolder folder;
  folder.Write("c++/ops.pbtxt", ScaleOp("DT_FLOAT"));
  folder.Write("g.pbtxt", NodeText("Scale", 0, TypeAttr() + Attr("new", "i: 1")));
  const auto judge = [&](std::vector<std::string> more) {
    more.insert(more.begin(), {"model", "g.pbtxt", "--against"});
    return FindingKeys(RunForJson(more, folder.path()));
  };
  CHECK(judge({"c++/ops.pbtxt"}) == Keys{"error unknown-attr Scale new", "info version-unchecked"});
  CHECK(judge({"c++/ops.pbtxt", "--like", "tf:2.15"}) == Keys{"warning unknown-attr Scale new"});
  CHECK(judge({"tf:2.15+c++/ops.pbtxt"}) == Keys{"warning unknown-attr Scale new"});
}

TEST_CASE("stripping reports on what it wrote, and never writes over the model") {
  const TempFolder folder;
  const std::string text =
      Fed("x") + NodeText("MatMul", 2, TypeAttr() + Attr("grad_a", "b: false")) +
      Fed("i", "DT_INT32") +
      Named("picked", "GatherNd",
            "input: ['x', 'i'] " + Attr("Tparams", "type: DT_FLOAT") +
                Attr("Tindices", "type: DT_INT32") + Attr("bad_indices_policy", "s: 'IGNORE'"));
  const std::string model = folder.Write("g.pbtxt", text);
  const nlohmann::json report = RunForJson(
      {"model", model, "--against", "tf:2.4", "--strip-defaults", "-o", folder.path() + "/out.pb"});
  CHECK(report["stripped"]["attrs"][0]["attr"] == "grad_a");
  CHECK(FindingKeys(report) == Keys{"error unknown-attr GatherNd bad_indices_policy"});
  CHECK_CONTAINS(report["findings"][0]["fix"].get<std::string>(),
                 "(from tf:2.5.0 the attr is ignored)");
  CHECK(RunOpcompat({"model", model, "--strip-defaults", "-o", model}).status == 2);
  CHECK(RunOpcompat({"model", model, "-o", model}).status == 2);
  CHECK(RunOpcompat({"model", model, "--strip-defaults"}).status == 2);
  CHECK(ReadFile(model) == text);
}

TEST_CASE("check names the models that a change breaks") {
  const TestRepository project;
  project.Write("opcompat.toml", "models = ['half.pbtxt', 'float.pbtxt']\n");
  project.Write("half.pbtxt",
                Named("other", "NoOp", "") + NodeText("Scale", 0, TypeAttr("DT_HALF")));
  project.Write("float.pbtxt", NodeText("Scale", 0, TypeAttr()));
  project.Write("double.pbtxt", NodeText("Scale", 0, TypeAttr("DT_DOUBLE")));
  project.Write("ops_history.v1.pbtxt", ScaleOp("DT_FLOAT, DT_HALF"));
  project.Write("ops.pbtxt", ScaleOp("DT_FLOAT, DT_HALF"));
  project.CommitAll("Start");
  CHECK(RunOpcompat({"check"}, project.path()).status == 0);
  CHECK(RunOpcompat({"check", "--model", "double.pbtxt"}, project.path()).status == 1);
  CHECK(
      RunOpcompat({"check", "--base", "main", "--model", "double.pbtxt"}, project.path()).status ==
      0);

  project.Write("ops.pbtxt", ScaleOp("DT_FLOAT"));
  const nlohmann::json report = RunForJson({"check"}, project.path());
  CHECK(FindingKeys(report) ==
        Keys{"error dtype-removed Scale T", "error dtype-not-allowed Scale T"});
  CHECK(report["models"][0]["usable"] == false);
  CHECK(report["models"][1]["usable"] == true);
}

TEST_CASE("real models: a fault in a function, and a custom op") {
  SKIP_WITHOUT_SHARED();
  const auto verdict = [](const std::string& model, const std::string& against) {
    // These SavedModels have no variables, so the file is judged apart from its folder.
    const TempFolder apart;
    const std::string file = ReadModelFile(SharedPath("models/real/" + model)).path;
    const nlohmann::json report =
        RunForJson({"model", apart.Write("m.pb", ReadFile(file)), "--against", against});
    return std::pair<bool, bool>(report["verdicts"][0]["loads"], report["verdicts"][0]["usable"]);
  };
  CHECK(verdict("tf2.9.1-complex-argmax-savedmodel", "tf:2.19") == std::pair(true, false));
  const TempFolder folder;
  const std::string ops = folder.Write(
      "zero_out.cc", R"(REGISTER_OP("ZeroOut").Input("to_zero: int32").Output("zeroed: int32");)");
  for (const char* model : {"tf2.19.1-custom-op-frozen.pb", "tf2.19.1-custom-op-savedmodel"}) {
    CHECK(verdict(model, "tf:2.19+" + ops) == std::pair(true, true));
  }
}

TEST_CASE("the report says where kernels are not known, and how to name a release") {
  const TempFolder folder;
  const std::string model = folder.Write("g.pbtxt", NodeText("NoOp"));
  CHECK_CONTAINS(RunOpcompat({"model", model}).output,
                 "Kernels were not checked for tf:1.1.0 to tf:1.13.2 and tf:2.20.0 to tf:2.21.0.");
  CHECK_LACKS(RunOpcompat({"model", model, "--against", "tf:1.14"}).output, "Kernels");
  CHECK_CONTAINS(RunOpcompat({"model", model, "--against", "1.10"}).errors, "write tf:1.10");
}

TEST_CASE("the advice names no older release that fails for another reason") {
  const TempFolder folder;
  const std::string model = folder.Write(
      "g.pbtxt", Fed("x") + Fed("z", "DT_COMPLEX64") + Fed("axis", "DT_INT32") +
                     Named("best", "ArgMax", "input: ['z', 'axis'] " + TypeAttr("DT_COMPLEX64")) +
                     NodeText("AddV2", 2, TypeAttr()));
  CHECK_CONTAINS(RunOpcompat({"model", model, "--against", "tf:2.19"}).output,
                 "Use a release that accepts it: tf:1.5.1 to ");
}

TEST_CASE("a model that relies on a changed default is not called unbroken") {
  const TempFolder project;
  const auto scale = [](const std::string& factor) {
    return "op { name: 'Scale' attr { name: 'k' type: 'int' default_value { i: " + factor +
           " } } }";
  };
  project.Write("ops_history.v1.pbtxt", scale("1"));
  project.Write("ops.pbtxt", scale("2"));
  project.Write("bare.pbtxt", NodeText("Scale"));
  project.Write("set.pbtxt", NodeText("Scale", 0, Attr("k", "i: 1")));
  CHECK_CONTAINS(
      RunOpcompat({"check", "--model", "bare.pbtxt", "set.pbtxt"}, project.path()).output,
      "Model can compute something else: bare.pbtxt\nModel not broken: set.pbtxt\n");
}

TEST_CASE("the report opens with the answer, and leaves out what does not decide it") {
  const TempFolder folder;
  const std::string model = folder.Write(
      "g.pbtxt", Fed("x") +
                     NodeText("BatchMatMulV3", 2,
                              Attr("Ta", "type: DT_FLOAT") + Attr("Tb", "type: DT_FLOAT") +
                                  Attr("Tout", "type: DT_FLOAT")) +
                     Named("y", "AddV2", "input: ['x', 'x'] " + TypeAttr()));
  const std::string output = RunOpcompat({"model", model}).output;
  CHECK(output.starts_with("Needs TensorFlow 2.6 or later, because of BatchMatMulV3."));
  CHECK_CONTAINS(output, "Releases: 1.1-2.5 no | 2.6-2.21 yes\n");
  CHECK_LACKS(output, "AddV2");
  CHECK_CONTAINS(RunOpcompat({"model", model, "--verbose"}).output, "AddV2: is not registered");
}

TEST_CASE("with no device named, the answer says that a GPU is needed, and the model passes") {
  const TempFolder folder;
  const std::string model = folder.Write("g.pbtxt", Applying("CudnnRNN", 4));
  const ProcessResult named = RunOpcompat({"model", model, "--against", "tf:2.19"});
  CHECK(named.status == 0);
  CHECK(named.output.starts_with("Should run on tf:2.19.1, but needs a GPU, because of CudnnRNN."));
  CHECK(RunOpcompat({"model", model, "--against", "tf:2.19", "--device", "cpu"}).status == 1);
  CHECK_CONTAINS(RunOpcompat({"model", model, "--device", "tpu"}).errors, "takes cpu or gpu");
  CHECK_CONTAINS(RunOpcompat({"model", model, "--loader", "c"}).errors, "python, session and");
}

TEST_CASE("a release whose kernels are unknown is not shown as free of its neighbour's fault") {
  const TempFolder folder;
  const std::string model = folder.Write("g.pbtxt", Applying("CudnnRNN", 4));
  CHECK_CONTAINS(RunOpcompat({"model", model}).output, "-2.21 needs a GPU\n");
  const ProcessResult on_cpu = RunOpcompat({"model", model, "--device", "cpu"});
  CHECK(on_cpu.status == 1);
  CHECK_CONTAINS(on_cpu.output, "2.20-2.21 not checked\n");
  const std::string named =
      RunOpcompat({"model", model, "--device", "cpu", "--against", "tf:2.21"}).output;
  CHECK(named.starts_with(
      "Could not be checked on tf:2.21.0. It may fail on tf:2.21.0 as it does on tf:2.19.1"));
  CHECK(named.find("Usable") == std::string::npos);
}

TEST_CASE("an unknown op gets its package or its twin") {
  const TempFolder folder;
  const auto finding = [&](const std::string& op) {
    const nlohmann::json report =
        RunForJson({"model", folder.Write("g.pbtxt", NodeText(op)), "--against", "tf:2.19"});
    return report["findings"][0].dump();
  };
  CHECK_CONTAINS(finding("SentencepieceOp"), "belongs to tensorflow-text");
  CHECK_CONTAINS(finding("IO>DecodeJSON"), "belongs to tensorflow-io");
  CHECK_CONTAINS(finding("GatherTree"), "twin Addons>GatherTree, which tensorflow-addons has");
  CHECK_CONTAINS(finding("Addons>ImageProjectiveTransformV2"), "which the runtime has");
  CHECK_LACKS(finding("Mine"), "belongs to");
}

TEST_CASE("advice to move to a dated release says that it is dated") {
  const TempFolder folder;
  const std::string model = folder.Write("g.pbtxt", Applying("Xlog1py", 2));
  CHECK_CONTAINS(RunOpcompat({"model", model, "--against", "tf:1.14"}).output, "tf:2.2.0 is dated");
}

TEST_CASE("the guessed producer is a release that loads the graph") {
  const TempFolder folder;
  const auto producer = [&](const std::string& graph) {
    const std::string model = folder.Write("g.pbtxt", graph + "versions { producer: 38 }");
    return RunForJson({"model", model})["producer"].get<std::string>();
  };
  CHECK(producer(Applying("Neg", 1)).starts_with("probably tf:1.14.0"));
  CHECK(producer(Applying("Xlog1py", 2)).starts_with("unknown"));
}

}  // namespace opcompat
