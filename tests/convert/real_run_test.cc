// Runs converted models on real TensorFlow.
#include <fmt/format.h>

#include <cmath>

#include "base/text.h"
#include "graphs.h"
#include "kernels/judge/array.h"
#include "runtime/graph_run.h"
#include "runtime/runtime.h"
#include "support/program.h"
#include "support/real_runtime.h"

namespace opcompat {
namespace {

// The graphs have no placeholders. Their results are the first `outputs` of the node y.
class RealRuns {
 public:
  // `original` is what runs in place of `text`, if the library cannot run that.
  void CheckSame(const std::string& text, const std::string& target, int outputs = 1,
                 const std::string& original = "") {
    INFO(text);
    const Converted converted = ConvertGraph(text, {"--to", target});
    INFO(converted.report.dump(1));
    REQUIRE(converted.status == 0);
    CHECK_FALSE(converted.Changes().empty());
    const std::vector<Tensor> right = Run(ParseGraph(original.empty() ? text : original), outputs);
    const std::vector<Tensor> got = Run(converted.graph, outputs);
    for (int output = 0; output < outputs; ++output) {
      REQUIRE(got[output].shape == right[output].shape);
      CHECK(got[output].strings == right[output].strings);
      const judge::Array a = judge::ArrayOf(got[output]), b = judge::ArrayOf(right[output]);
      for (std::size_t i = 0; i < a.elements.size(); ++i) {
        CHECK(std::abs(a.elements[i].value - b.elements[i].value) < 1e-5);
      }
    }
  }

 private:
  std::vector<Tensor> Run(pb::GraphDef graph, int outputs) {
    GraphRun run{std::move(graph)};
    for (int index = 0; index < outputs; ++index) run.fetches.push_back({"y", index});
    const RunResult result = runtime_.RunGraph(run, true);
    INFO(result.message);
    REQUIRE(result.kind == RunResult::Kind::kOutputs);
    return result.outputs;
  }

  Runtime runtime_{{.library = RealRuntime()}};
};

const std::string kSquare = ConstantOf("x", "float", "2 2", "float_val: [4, 1, 1, 3]");

std::string TextConstant(std::string_view name, std::string_view sizes, std::string_view values) {
  return ConstantOf(name, "string", sizes, fmt::format("string_val: [{}]", values));
}

}  // namespace

TEST_CASE("a rewrite inside a loop or a branch of TensorFlow 1 stays inside it") {
  SKIP_WITHOUT_RUNTIME();
  RealRuns runs;
  const std::string frame = "T=float; frame_name=s: 'loop'";
  runs.CheckSame(ConstantOf("start", "float", "", "float_val: 2") +
                     ConstantOf("end", "float", "", "float_val: 50") +
                     NodeOf("enter", "Enter", "start", frame) +
                     NodeOf("limit", "Enter", "end", frame + "; is_constant=b: true") +
                     NodeOf("merge", "Merge", "enter next", "T=float; N=i: 2") +
                     NodeOf("less", "Less", "merge limit", "T=float") +
                     NodeOf("go", "LoopCond", "less") +
                     NodeOf("switch", "Switch", "merge go", "T=float") +
                     NodeOf("step", "Xlog1py", "switch:1 limit", "T=float") +
                     NodeOf("next", "NextIteration", "step", "T=float") +
                     NodeOf("y", "Exit", "switch", "T=float"),
                 "tf:1.14");
  // The rewrite of ToBool needs only the shape, and so would give a value in the dead branch too.
  runs.CheckSame(kSquare + ConstantOf("no", "bool", "", "bool_val: false") +
                     NodeOf("switch", "Switch", "x no", "T=float") +
                     NodeOf("dead", "ToBool", "switch:1", "T=float") +
                     NodeOf("other", "Switch", "no no", "T=bool") +
                     NodeOf("y", "Merge", "dead other", "T=bool; N=i: 2"),
                 "tf:1.14", 2);
}

TEST_CASE("the readers of a replaced node in a function follow it") {
  SKIP_WITHOUT_RUNTIME();
  const std::string library =
      "library { function { signature { name: 'F' input_arg { name: 'a' type: DT_FLOAT } "
      "output_arg { name: 'r' type: "
      "DT_FLOAT } output_arg { name: 's' type: DT_FLOAT } } " +
      InnerNodeOf("log", "Xlog1py", "a a", "T=float") +
      InnerNodeOf("negated", "Neg", "log:z:0", "T=float") +
      InnerNodeOf("same", "Einsum", "negated:y:0", "T=float; N=i: 1; equation=s: 'ab->ab'") +
      "ret { key: 'r' value: 'log:z:0' } ret { key: 's' value: 'same:output:0' } } }";
  RealRuns().CheckSame(kSquare + ConstantOf("which", "int32", "", "int_val: 0") +
                           NodeOf("y", "StatelessCase", "which x",
                                  "Tin=list { type: DT_FLOAT }; Tout=list { type: [DT_FLOAT, "
                                  "DT_FLOAT] }; branches=list { "
                                  "func { name: 'F' } }; _lower_using_switch_merge=b: true") +
                           library,
                       "tf:1.14", 2);
}

TEST_CASE("removed ops give what they gave while they were allowed") {
  SKIP_WITHOUT_RUNTIME();
  RealRuns runs;
  const auto check = [&](const std::string& graph, int outputs = 1) {
    runs.CheckSame(graph + "versions { producer: 38 }", "tf:2.19", outputs, graph);
  };
  for (const char* op :
       {"BatchCholesky", "BatchMatrixDeterminant", "BatchMatrixDiag", "BatchMatrixDiagPart",
        "BatchMatrixInverse", "BatchSelfAdjointEig", "SelfAdjointEig"}) {
    check(kSquare + NodeOf("y", op, "x", "T=float"));
  }
  check(kSquare + NodeOf("y", "BatchMatrixSolve", "x x", "T=float; adjoint=b: true"));
  check(kSquare + NodeOf("y", "BatchSvd", "x", "T=float"), 3);
  // The library has no kernel for TopK, even in a graph that is old enough to have it.
  runs.CheckSame(kSquare + NodeOf("y", "TopK", "x", "T=float; k=i: 1"), "tf:2.19", 2,
                 kSquare + ConstantOf("k", "int32", "", "int_val: 1") +
                     NodeOf("y", "TopKV2", "x k", "T=float"));
  const std::string images = ConstantOf("x", "float", "1 1 2 2", "float_val: [4, 1, 1, 3]") +
                             ConstantOf("v", "float", "2", "float_val: [2, 5]") +
                             ConstantOf("w", "float", "2", "float_val: [-1, 7]");
  for (const char* scales : {"true", "false"}) {
    check(images +
          NodeOf("y", "BatchNormWithGlobalNormalization", "x w v v w",
                 fmt::format("T=float; variance_epsilon=f: 0.5; scale_after_normalization=b: {}",
                             scales)));
  }
  check(images + ConstantOf("two", "float", "", "float_val: 2") +
        ConstantOf("zero", "float", "", "") +
        NodeOf("y", "AdjustContrast", "x two zero two", "T=float"));
}

TEST_CASE("random ops draw the same numbers from a seed as from its key") {
  SKIP_WITHOUT_RUNTIME();
  RealRuns runs;
  const std::string target = GENERATE("tf:1.14", "tf:2.4");
  for (const char* op :
       {"StatelessRandomUniformV2", "StatelessRandomNormalV2", "StatelessTruncatedNormalV2"}) {
    runs.CheckSame(ConstantOf("seed", "int32", "2", "int_val: [3, 4]") +
                       ConstantOf("alg", "int32", "", "int_val: 3") +
                       NodeOf("key", "StatelessRandomGetKeyCounter", "seed", "Tseed=int32") +
                       NodeOf("y", op, "seed key key:1 alg", "dtype=float"),
                   target);
  }
}

TEST_CASE("images and examples are decoded alike by the older ops") {
  SKIP_WITHOUT_RUNTIME();
  RealRuns runs;
  const std::string pixels =
      ConstantOf("pixels", "uint8", "1 2 3", "int_val: [1, 2, 3, 40, 50, 60]");
  const std::string bitmap =
      R"('BM:\0\0\0\0\0\0\0\66\0\0\0(\0\0\0\1\0\0\0\1\0\0\0\1\0\30\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0abc\0')";
  const std::string gif = R"('GIF89a\1\0\1\0\200\0\0abc\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0\73')";
  for (const std::string& file :
       {pixels + NodeOf("file", "EncodePng", "pixels"),
        pixels + NodeOf("file", "EncodeJpeg", "pixels"), TextConstant("file", "", bitmap),
        TextConstant("file", "", gif)}) {
    for (const char* attrs : {"", "channels=i: 3; dtype=float; expand_animations=b: false"}) {
      runs.CheckSame(file + NodeOf("y", "DecodeImage", "file", attrs), "tf:1.14");
    }
  }
  runs.CheckSame(
      TextConstant("file", "", bitmap) + NodeOf("y", "DecodeImage", "file", "channels=i: 4"),
      "tf:1.14");

  // Its one feature, a, has the integers 7 and 8.
  const std::string example = R"('\n\r\n\13\n\1a\22\6\32\4\n\2\7\10')";
  const std::string keys = TextConstant("none", "0", "") + TextConstant("a", "1", "'a'") +
                           TextConstant("b", "1", "'b'") +
                           ConstantOf("fill", "int64", "1", "int64_val: 5");
  const std::string dense =
      "Tdense=list { type: DT_INT64 }; dense_shapes=list { " + ShapeText("1") + " }; ";
  const std::string one = "=list { type: DT_INT64 }";
  const std::string sparse = dense + "num_sparse=i: 1; sparse_types" + one +
                             "; ragged_value_types=list {}; ragged_split_types=list {}";
  runs.CheckSame(keys + TextConstant("x", "", example) +
                     NodeOf("y", "ParseExampleV2", "x none a b none fill", sparse),
                 "tf:1.14", 4);
  const std::string batch = keys + TextConstant("x", "3", example + ", '', " + example);
  runs.CheckSame(batch + NodeOf("y", "ParseExampleV2", "x none a b none fill", sparse), "tf:1.14",
                 4);
  runs.CheckSame(
      batch + NodeOf("y", "ParseExampleV2", "x none none b a fill",
                     dense + "num_sparse=i: 0; sparse_types=list {}; ragged_value_types" + one +
                         "; ragged_split_types" + one),
      "tf:1.14", 3);
}

TEST_CASE("a list grows, and shapes that do not fit compare unequal, without the newer attrs") {
  SKIP_WITHOUT_RUNTIME();
  RealRuns runs;
  const std::string element = "element_dtype=float";
  runs.CheckSame(
      kSquare + ConstantOf("shape", "int32", "2", "int_val: [2, 2]") +
          ConstantOf("one", "int32", "", "int_val: 1") +
          NodeOf("list", "TensorListReserve", "shape one", element + "; shape_type=int32") +
          NodeOf("grown", "TensorListSetItem", "list one x",
                 element + "; resize_if_index_out_of_bounds=b: true") +
          NodeOf("y", "TensorListStack", "grown shape", element),
      "tf:2.9");
  for (const char* size : {"2", "3"}) {
    for (const char* op : {"Equal", "NotEqual"}) {
      runs.CheckSame(kSquare + ConstantOf("row", "float", size, "float_val: 1") +
                         NodeOf("any", "PlaceholderWithDefault", "row",
                                "dtype=float; shape=shape { unknown_rank: true }") +
                         NodeOf("y", op, "x any", "T=float; incompatible_shape_error=b: false"),
                     "tf:1.14");
    }
  }
}

TEST_CASE("XLA's slices are moved until they fit, as XLA moves them") {
  SKIP_WITHOUT_RUNTIME();
  RealRuns runs;
  for (const char* start : {"int_val: [1, 0]", "int_val: [7, -3]"}) {
    const std::string inputs = kSquare + ConstantOf("at", "int32", "2", start) +
                               ConstantOf("size", "int32", "2", "int_val: 1") +
                               ConstantOf("new", "float", "1 1", "float_val: 9");
    runs.CheckSame(inputs + NodeOf("y", "XlaDynamicSlice", "x at size", "T=float; Tindices=int32"),
                   "tf:2.4");
    runs.CheckSame(
        inputs + NodeOf("y", "XlaDynamicUpdateSlice", "x new at", "T=float; Tindices=int32"),
        "tf:2.4");
  }
}

TEST_CASE("a vocabulary is numbered from its offset, however its lines end") {
  SKIP_WITHOUT_RUNTIME();
  const TempFolder folder;
  const std::string file = folder.Write("words.txt", GENERATE("a b\nc\nd\n", "a b\r\nc\r\nd"));
  RealRuns().CheckSame(
      TextConstant("file", "", "'" + file + "'") +
          TextConstant("words", "4", "'d', 'a b', 'c', 'e'") +
          ConstantOf("other", "int64", "", "int64_val: -1") +
          NodeOf("table", "HashTableV2", "", "key_dtype=string; value_dtype=int64") +
          NodeOf("fill", "InitializeTableFromTextFileV2", "table file",
                 "key_index=i: -2; value_index=i: -1; offset=i: 2") +
          NodeOf("y", "LookupTableFindV2", "table words other ^fill", "Tin=string; Tout=int64"),
      "tf:1.14");
}

TEST_CASE("the shared models run on an old release after conversion") {
  SKIP_WITHOUT_SHARED();
  const char* environments = std::getenv("OPCOMPAT_TEST_PYTHONS");
  SKIP_UNLESS(environments != nullptr, "OPCOMPAT_TEST_PYTHONS names no environment");
  for (const std::string_view environment : Split(environments, ':')) {
    const TempFolder folder;
    const ProcessResult result = RunShell(
        fmt::format(
            "python={}/bin/python; models={}\n"
            "version=$(ls {}/conda-meta | sed -nE 's/^tensorflow-([0-9]+[.][0-9]+)[.].*/\\1/p')\n"
            "for model in \"$models\"/runnable/*; do\n"
            "  opcompat convert \"$model\" --to \"tf:$version\" -o \"${{model##*/}}\" >/dev/null "
            "|| echo \"refused ${{model##*/}}\"\n"
            "done\n"
            "\"$python\" \"$models/run_model.py\" session * 2>/dev/null | cut -f2 | uniq -c | tr "
            "-s ' '",
            ShellQuote(environment), ShellQuote(SharedPath("models")), ShellQuote(environment)),
        folder.path());
    CHECK(result.output == "refused python-callback\n 18 runs\n");
  }
}

}  // namespace opcompat
