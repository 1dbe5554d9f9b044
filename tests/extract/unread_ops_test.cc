#include "cpp_project.h"
#include "support/catch.h"

namespace opcompat {
namespace {

// "name (visible name) defines" for each hidden op, a line each. An unreadable one has a "?".
std::string HiddenLines(const std::string& source) {
  std::string text;
  for (const HiddenOp& op : CppProject(source).Ops().unread.hidden) {
    if (op.is_absent) continue;
    text += fmt::format("{}{} ({}) {}\n", op.name, op.entry ? "" : "?", op.visible_name,
                        Join(op.defines, " "));
  }
  return text;
}

std::string DirectNames(const std::string& source) {
  std::vector<std::string> places;
  for (const DirectRegistration& direct : CppProject(source).Ops().unread.direct)
    places.push_back(fmt::format("{}:{}", direct.location.line, Join(direct.names, ",")));
  return Join(places, " ");
}

}  // namespace

TEST_CASE("the ops that undefined macros hide, rename or change are read too") {
  CHECK(HiddenLines(R"src(
#if VERSION >= 2000
#define NAME(n) "New" #n
#else
#define NAME(n) "Old" #n
#endif
    REGISTER_OP(NAME(A));
    REGISTER_OP("Inside")
#ifdef WIDE
        .Attr("wide: int")
#endif
        ;
#if CUDA || ROCM
#if NCCL && !defined(OFF)
    REGISTER_OP("Nested");
#endif
    REGISTER_OP("Odd").Attr(Make());
#endif
#if 0
    REGISTER_OP("Dead");
#endif)src") ==
        "NewA (OldA) VERSION=2000\nInside (Inside) WIDE\nOdd? () CUDA\nNested () CUDA NCCL\n");
}

TEST_CASE("the flags to try follow from the condition") {
  const auto flags = [](const std::string& condition) {
    return HiddenLines("#if " + condition +
                       "\nREGISTER_OP(\"A\");\n#else\nREGISTER_OP(\"B\");\n#endif")
        .substr(5);
  };
  CHECK(flags("V > 4") == "V=5\n");
  CHECK(flags("V == 1015L") == "V=1015\n");
  CHECK(flags("V < 3") == "V=3\n");
  CHECK(flags("V <= 3") == "V=4\n");
  CHECK(flags("V == 0") == "V=1\n");
  CHECK(flags("!defined(X) || defined(Y)") == "X\n");
  CHECK(flags("(A * 100 + B) >= 115") == "A=VALUE B=VALUE\n");
}

TEST_CASE("an op that no single condition reveals is kept as text") {
  CHECK(HiddenLines(R"src(
#ifdef A
#define HAS_A 1
#else
#define HAS_A 0
#endif
#ifdef B
#define HAS_B 1
#else
#define HAS_B 0
#endif
#if HAS_A && HAS_B
    REGISTER_OP("Both");
#endif)src") == "Both? () A B\n");
}

TEST_CASE("a file with too many conditions to try still has each of its hidden ops counted") {
  std::string source;
  for (int op = 100; op < 170; ++op)
    source += fmt::format("#if M{0}\nREGISTER_OP(\"Op{0}\");\n#endif\n", op);
  const std::string lines = HiddenLines(source);
  CHECK_CONTAINS(lines, "Op163 () M163\n");
  CHECK_CONTAINS(lines, "Op169? () M169\n");
}

TEST_CASE("an op that goes through the registry itself is reported with its line") {
  const CppProject project(
      "\nstatic bool done = (OpRegistry::Global()->Register([](Data* d) { return Fill(d); }), "
      "true);");
  CHECK(Outline(project.Ops().findings) == "ops.cc:2 registration-undecided  OpRegistry\n");
  CHECK(DirectNames(R"src(void F() {
      OpRegistry::Global()->Register([](Data* d) { return Fill(d); });
      auto* registry = ::tensorflow::OpRegistry::Global();
      registry->Register([](Data* d) { return OpDefBuilder("A").Finalize(d); });
      registry->Register([](Data* d) { return OpDefBuilder(StrCat("Load", kind)).Finalize(d); });
      GradOpRegistry::Global()->Register("A", Grad);
      other.Register(registry);
    })src") == "2:* 4:A 5:Load*");
  CHECK(DirectNames("void F() { OpRegistry::Global()->LookUp(name, &data); }").empty());
  CHECK(Outline(CppProject("#if X\nvoid F() { OpRegistry::Global()->Register(f); }\n#endif")
                    .Ops()
                    .findings) == "ops.cc:1 registration-undecided  X\n");
}

}  // namespace opcompat
