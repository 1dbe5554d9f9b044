#include "cpp_project.h"
#include "pbtxt/text_writer.h"
#include "support/catch.h"

namespace opcompat {
namespace {

void CheckOp(const std::string& source, const std::string& expected) {
  const ExtractedOps extracted = CppProject(source).Ops();
  REQUIRE(extracted.ops.size() == 1);
  CHECK(ToText(*extracted.ops[0].def) == ToText(ParseOp(expected)));
  CHECK(Outline(extracted.findings).empty());
}

std::string ReadingError(const std::string& source) {
  const std::string error = ErrorOf([&] { CppProject(source).Ops(); });
  return error.substr(0, error.find("\nTo check the other ops"));
}

}  // namespace

TEST_CASE("args give refs and lists, and imply minimums and state") {
  CheckOp(R"src(REGISTER_OP("A")
      .Input("a: Ref(N * T)").Input("b : M*int32").Input("c: L").Output("d: resource")
      .Attr("N: int").Attr("M: int >= 0").Attr("T: type").Attr("L: list(type)");)src",
          R"op(name: "A"
      input_arg { name: "a" type_attr: "T" number_attr: "N" is_ref: true }
      input_arg { name: "b" type: DT_INT32 number_attr: "M" }
      input_arg { name: "c" type_list_attr: "L" }
      output_arg { name: "d" type: DT_RESOURCE }
      attr { name: "N" type: "int" has_minimum: true minimum: 1 }
      attr { name: "M" type: "int" has_minimum: true }
      attr { name: "T" type: "type" }
      attr { name: "L" type: "list(type)" has_minimum: true minimum: 1 }
      is_stateful: true)op");
}

TEST_CASE("every attr type is read with its constraint and default") {
  CheckOp(R"src(REGISTER_OP("A")
      .Attr("s: {'a,}', \"b\\n\",} = 'a,}' ").Attr("nl: string = '\n'").Attr("i: int >= -2 = -1")
      .Attr("f: float = 1e-3").Attr("b: bool = True").Attr("T: {bool, numbertype} = DT_BOOL")
      .Attr("Q: list(quantizedtype) >= 0 = []").Attr("sh: shape = { unknown_rank: true }")
      .Attr("t: tensor = { dtype: DT_INT32 int_val: 5 }").Attr("fn: func")
      .Attr("li: list (int) = [1, 2]").Attr("ls: list(shape) = [{}]");)src",
          R"op(name: "A"
      attr { name: "s" type: "string" default_value { s: "a,}" }
             allowed_values { list { s: ["a,}", "b\n"] } } }
      attr { name: "nl" type: "string" default_value { s: "\n" } }
      attr { name: "i" type: "int" default_value { i: -1 } has_minimum: true minimum: -2 }
      attr { name: "f" type: "float" default_value { f: 0.001 } }
      attr { name: "b" type: "bool" default_value { b: true } }
      attr { name: "T" type: "type" default_value { type: DT_BOOL }
             allowed_values { list { type: [DT_BOOL, DT_FLOAT, DT_COMPLEX64] } } }
      attr { name: "Q" type: "list(type)" default_value { list {} } has_minimum: true
             allowed_values { list { type: DT_QINT8 } } }
      attr { name: "sh" type: "shape" default_value { shape { unknown_rank: true } } }
      attr { name: "t" type: "tensor" default_value { tensor { dtype: DT_INT32 int_val: 5 } } }
      attr { name: "fn" type: "func" }
      attr { name: "li" type: "list(int)" default_value { list { i: [1, 2] } } }
      attr { name: "ls" type: "list(shape)" default_value { list { shape {} } } })op");
}

TEST_CASE("flags, deprecation and full types are read and shape functions passed over") {
  CheckOp(R"src(constexpr int kVersion = 17;
    REGISTER_OP("A")
        .Output("y: variant")
        .SetIsCommutative()
        .SetIsAggregate()
        .SetDoNotOptimize()
        .SetShapeFn([](auto* c) {
          c->Attr("no: int");
          return f<1, 2>(")", ';', 1'000);
        })
        .SetAllowsUninitializedInput()
        .SetIsDistributedCommunication()
        .Deprecated(kVersion,
                    "Use "
                    "B")
        .SetTypeConstructor(full_type::UnaryTensorContainer(TFT_ARRAY, "T"));)src",
          R"op(name: "A"
      output_arg { name: "y" type: DT_VARIANT experimental_full_type {
        type_id: TFT_ARRAY args { type_id: TFT_TENSOR args { type_id: TFT_VAR s: "T" } } } }
      deprecation { version: 17 explanation: "Use B" }
      is_commutative: true is_aggregate: true is_stateful: true allows_uninitialized_input: true
      is_distributed_communication: true)op");
}

TEST_CASE("Doc is spread over the op and its parts") {
  CheckOp(
      "REGISTER_OP(\"A\").Input(\"x: float\").Attr(\"n: int\").Doc(R\"doc(\n"
      "Sums up.  \n\n# not a directive \\\n\n  x: indented\n\nx: First\n    second\n      "
      "third\n\nn:= count\n)doc\");",
      R"(name: "A" summary: "Sums up." description: "# not a directive \\\n\n  x: indented"
      input_arg { name: "x" type: DT_FLOAT description: "First\nsecond\n  third" }
      attr { name: "n" type: "int" description: "= count" })");
  CHECK(Outline(CppProject(R"(REGISTER_OP("A").Doc("Sums.\nNote: this");)").Ops().findings) ==
        "ops.cc:1 invalid-op A Note\n");
}

TEST_CASE("macros, constants and helpers are worked out") {
  CppProject project(R"src(
#include "lib/names.h"
#define COMMON Attr("c: bool").Attr(kLocal)
#define MAKE(name) REGISTER_OP("My" #name).COMMON
    namespace other {
    const char kLocal[] = "wrong: int";
    }
    namespace mine {
    static const std::string kLocal = std::string("l: ") + "int";
    struct Names {
      static constexpr absl::string_view kSize{"size"};
    };
    void Unrelated() { const char* kLocal = "wrong: int"; }
    MAKE(One).Attr(absl::StrCat(Names::kSize, ": int = ", 4));
    REGISTER_OP(kName).Attr(GetMirrorPadModeAttrString()).Attr(Declared().c_str());
    }  // namespace mine)src");
  project.Put("lib/names.h",
              "#define SUFFIX \"Two\"\nconstexpr auto kName = \"My\" SUFFIX;\nstd::string "
              "Declared();");
  project.Put("lib/names.cc", R"(std::string Declared() { return "d: float"; })");
  CHECK(project.Signatures() ==
        R"(MyOne(c: bool, l: int, size: int = 4) MyTwo(mode: {"REFLECT", "SYMMETRIC"}, d: float))");
}

TEST_CASE("ops of a TFLite shim and of the C API are read") {
  CHECK(CppProject(R"src(
    template <Runtime Rt>
    class Impl : public OpKernelShim<Impl, Rt> {
      enum Attrs { kFirst = 0 };

     public:
      static const char* OpName() { return "Shimmed"; }
      static constexpr char kDoc[] = "Does it.";
      static std::vector<std::string> Inputs() { return {}; }
      static std::vector<std::string> Outputs() { return {"y: float"}; }
      static std::vector<std::string> Attrs();
    };
    template <Runtime Rt>
    std::vector<std::string> Impl<Rt>::Attrs() {
      return {
          "n: int",
          "m: int",
      };
    }
    class Kernel : public shim::TfOpKernel<Impl> {};
    using Instance = Kernel;
    REGISTER_TF_OP_SHIM(Instance);

    TF_OpDefinitionBuilder* TF_NewOpDefinitionBuilder(const char* name);
    void Register() {
      auto* builder = TF_NewOpDefinitionBuilder("Plain");
      TF_OpDefinitionBuilderAddAttr(builder, "k: float");
      TF_OpDefinitionBuilderSetIsStateful(builder, false);
      TF_Status* status = TF_NewStatus();
      TF_RegisterOpDefinition(builder, status);
    })src")
            .Signatures() == "Shimmed(n: int, m: int) Plain(k: float)");
}

TEST_CASE("each part has its line, however the file was saved") {
  const std::vector<std::string> lines{"/* two",
                                       "lines */ #define X \\",
                                       "  1",
                                       "const char* kText = R\"(",
                                       ")\";",
                                       "#if 0",
                                       "it's prose",
                                       "#endif",
                                       "REGISTER_\\",
                                       "OP(\"A\")  // REGISTER_OP(\"B\")",
                                       "\t.Attr(\"n: \"",
                                       "\"int\")",
                                       "",
                                       ".Input(\"x: float\");"};
  for (const char* ending : {"\n", "\r\n"}) {
    const ExtractedOps extracted = CppProject("\xef\xbb\xbf" + Join(lines, ending)).Ops();
    REQUIRE(extracted.ops.size() == 1);
    CHECK(ToString(extracted.ops[0].location) == "ops.cc:9");
    CHECK(extracted.ops[0].LocationOf("n").line == 11);
    CHECK(extracted.ops[0].LocationOf("x").line == 14);
  }
}

TEST_CASE("a header that two files include registers once, and a real repeat twice") {
  CppProject project;
  project.Add("shared.h", "#pragma once\nREGISTER_OP(\"Shared\");");
  project.Add("alone.h", "REGISTER_OP(\"Alone\");");
  project.Add("a.cc",
              "#include \"shared.h\"\nREGISTER_OP(\"Twice\");\n#if 0\n#include \"b.cc\"\n#endif");
  project.Add("b.cc", "#include \"shared.h\"\nREGISTER_OP(\"Twice\");");
  project.Add("list.def", "OP(X)\nOP(Y)");
  project.Add("c.cc", "#define OP(name) REGISTER_OP(#name);\n#include \"list.def\"");
  CHECK(project.Signatures() == "Alone() Shared() Twice() Twice() X() Y()");
}

TEST_CASE("a registration that cannot be read is named with its line") {
  const std::string start = "ops.cc:2: cannot read the registration of A: ";
  const auto reason = [&](const std::string& rest) {
    const std::string error = ReadingError("\nREGISTER_OP(\"A\")" + rest);
    return error.starts_with(start) ? error.substr(start.size()) : "unexpected: " + error;
  };
  CHECK(reason(".Attr(\"n: int\")") == "it is cut off: the file ends before its ';'");
  CHECK(reason("\n.Doc(R\"(text") == "it is cut off: the 'Doc(' on line 3 is never closed");
  CHECK(reason(".Attr(\"T: {flaot}\");") ==
        "Attr(\"T: {flaot}\"): 'flaot' is not a dtype; did you mean 'float'?");
  CHECK(reason(".Attr(\"n: int = 'a'\");") ==
        "Attr(\"n: int = 'a'\"): ''a'' is not a value of type int");
  CHECK(reason(".Attr(\"n: list(int) = 1\");") ==
        "Attr(\"n: list(int) = 1\"): '1' is not a list of values of type int");
  CHECK(reason(".Attr(\"n: int32\");") == "Attr(\"n: int32\"): expected an attr type at 'int32'");
  CHECK(reason(".Input(\"X: float\");") ==
        "Input(\"X: float\"): its name may have no capital letters");
  CHECK(reason(".Attr(Make(3));") == "cannot work out 'Make(3)' without running the code");
  CHECK(reason(".Deprecated(1 + 2, \"\");") == "cannot work out '1 + 2'");
  CHECK(reason(".Attr(\"T: \" TYPES);").starts_with("the macro TYPES is not defined"));
  CHECK(reason(".Attr(kGone);").starts_with("'kGone' is not a constant that can be read"));
  CHECK(reason(".COMMON();").starts_with("'COMMON' is not a call of the op builder"));
  CHECK(reason("\n#include \"attrs.h\"\n;")
            .starts_with("the header that line 3 includes was not found"));
  CHECK(reason("\nREGISTER_OP(\"B\");").starts_with("expected a call or ';' on line 3"));
}

TEST_CASE("what may hide a registration is an error too") {
  CHECK_CONTAINS(ReadingError("MY_MACRO(Foo).Input(\"x: float\");"),
                 "ops.cc:1: cannot read a registration: the macro MY_MACRO");
  CHECK_CONTAINS(ReadingError("REGISTER_UNARY_OP(Foo);"), "the macro REGISTER_UNARY_OP");
  CHECK_CONTAINS(ReadingError("#define ONE(n) REGISTER_OP(#n);\nFOR_EACH(ONE)"),
                 "ops.cc:2: cannot read a registration: the macro FOR_EACH");
  CHECK_CONTAINS(ReadingError("\n/* REGISTER_OP(\"A\");"),
                 "ops.cc:2: cannot read a registration: the file is cut off");
  CHECK_CONTAINS(ReadingError("\n#if 1\nREGISTER_OP(\"A\");"),
                 "ops.cc:2: cannot read a registration: the preprocessor says: unterminated");
  CHECK(CppProject(R"src(REGISTER_OP_GRADIENT("A", Grad);
    REGISTER_XLA_OP(Name("A"), Xla);
    void Test() {
      NodeDefBuilder("n", "A").Attr("T", DT_FLOAT);
      Log("REGISTER_OP(\"B\")");
    })src")
            .Signatures()
            .empty());
}

TEST_CASE("a project's own helper that computes its string is not taken for TensorFlow's") {
  const CppProject project(R"(
    std::string GetPaddingAttrString() { std::string s = "padding: {'SAME'"; return s += "}"; }
    REGISTER_OP("A").Attr(GetPaddingAttrString());)");
  CHECK_CONTAINS(ErrorOf([&] { project.Ops(); }), "cannot work out GetPaddingAttrString() without");
}

TEST_CASE("an op that is built without the macro is reported") {
  const CppProject project(
      R"(Status Make(Data* d) { return OpDefBuilder("A").Attr("k: int").Finalize(d); })");
  CHECK(Outline(project.Ops().findings) == "ops.cc:1 registration-undecided  OpDefBuilder\n");
}

}  // namespace opcompat
