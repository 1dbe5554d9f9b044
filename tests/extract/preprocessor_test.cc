#include <sys/stat.h>

#include <random>

#include "cpp_project.h"
#include "extract/preprocess/safe_copy.h"
#include "extract/text/lexer.h"
#include "support/catch.h"

namespace opcompat {

TEST_CASE("code that only lacks headers or platform macros is read without a word") {
  CppProject project(R"src(
#include <vector>
#include "gone/header.h"
#include "guarded.h"
#if !defined(__linux__) || !defined(MY_PLATFORM)
#error this platform isn't supported
#endif
#if __has_include(<optional>) || VERSION_AT_LEAST(2, 6)
#include <optional>
#endif
#define INDIRECT GNUC_PREREQ(4, 8)
#if INDIRECT
    int unrelated;
#endif
#line 900 "elsewhere.cc"
#pragma GCC error "no"
#ifdef REGISTER_OP
    REGISTER_OP("A").SetShapeFn([](auto* c) {
#if NEW_STATUS
      return absl::OkStatus();
#endif
    });
#endif
#if __has_include("guarded.h") && (1 || UNKNOWN)
    REGISTER_OP("B");
#elif NEVER_ASKED
    REGISTER_OP("C");
#endif
  )src");
  project.Put("guarded.h", "#if !defined(GUARD)\n#define GUARD\nREGISTER_OP(\"G\");\n#endif");
  CHECK(project.Signatures() == "G() A() B()");
  CHECK(project.Ops().ops[1].location == Location{"ops.cc", 18});
  CHECK(Outline(project.Ops().findings).empty());
}

TEST_CASE("a condition on an undefined macro is reported wherever it decides a registration") {
  CppProject project(R"src(#if HAVE_GPU
    REGISTER_OP("Around");
#elif !AT_LEAST(2)
    REGISTER_OP("Otherwise");
#endif
    REGISTER_OP("Inside")
#ifdef WIDE
        .Attr("wide: int")
#endif
        ;
#ifdef HALF
#define TYPES "{half}"
#else
#define TYPES "{float}"
#endif
#if __has_include(<gone.h>)
    const char kAttr[] = "new: int";
#else
    const char kAttr[] = "old: int";
#endif
    REGISTER_OP("Uses").Attr("T: " TYPES).Attr(kAttr);
#define ALIAS HIDDEN
#if ALIAS
#include "more.h"
#endif
#include "generated.inc"
  )src");
  project.Put("more.h", "REGISTER_OP(\"More\");");
  CHECK(project.Signatures() == "Otherwise() Inside() Uses(T: {float}, old: int)");
  CHECK(Outline(project.Ops().findings) ==
        "ops.cc:26 registration-undecided  generated.inc\n"
        "ops.cc:1 registration-undecided Around HAVE_GPU\n"
        "ops.cc:1 registration-undecided Otherwise HAVE_GPU\n"
        "ops.cc:3 registration-undecided Otherwise AT_LEAST\n"
        "ops.cc:7 registration-undecided Inside WIDE\n"
        "ops.cc:11 registration-undecided Uses HALF\n"
        "ops.cc:16 registration-undecided Uses\n"
        "ops.cc:23 registration-undecided  HIDDEN\n");

  for (const char* define : {"HAVE_GPU", "WIDE", "HALF=", "HIDDEN=0"}) project.Define(define);
  project.Put("gone.h", "");
  project.Put("generated.inc", "");
  CHECK(project.Signatures() == "Around() Inside(wide: int) Uses(T: {half}, new: int)");
  CHECK(Outline(project.Ops().findings).empty());
}

TEST_CASE("an undefined macro is traced through the macros that it sets") {
  const CppProject project(R"src(#ifdef CUDA
#define HAS_GPU 1
#else
#define HAS_GPU 0
#endif
#ifndef EXTRAS
#define EXTRAS 0
#endif
#if HAS_GPU || EXTRAS
REGISTER_OP("Hidden");
#endif)src");
  CHECK(Outline(project.Ops().findings) ==
        "ops.cc:1 registration-undecided Hidden CUDA\nops.cc:6 registration-undecided Hidden "
        "EXTRAS\n");
}

TEST_CASE("a registering macro from a header that is not on the path is missed aloud") {
  CppProject project("#include \"macros.h\"\nDEFINE_UNARY(Abs);");
  project.Add("common/macros.h", "#define DEFINE_UNARY(name) REGISTER_OP(#name)");
  CHECK_CONTAINS(ErrorOf([&] { project.Ops(); }),
                 "ops.cc:2: cannot read a registration: the macro DEFINE_UNARY");
  project.Include("common");
  CHECK(project.Signatures() == "Abs()");
}

TEST_CASE("headers are found from the repository's root and by include folders") {
  CppProject project;
  project.Add("lib/cc/ops/a.cc",
              "#include \"lib/cc/one.h\"\n#include <two.h>\nREGISTER_OP(ONE TWO);");
  project.Put("lib/cc/one.h", "#include \"../../zero.h\"\n#define ONE ZERO \"1\"");
  project.Put("zero.h", "#include \"api/a.h\"\n#define ZERO A \"0\"");
  project.Put("include/api/a.h", "#define A \"A\"");
  project.Put("-fplugin=x/two.h", "#define TWO \"2\"");
  project.Include("-fplugin=x");
  CHECK(project.Signatures() == "A012()");
}

TEST_CASE("TensorFlow's own headers do not hide registrations") {
  CppProject project(
      "#include \"tensorflow/core/framework/op.h\"\nREGISTER_OP(\"A\").Attr(Defaults::kAttr);");
  project.Put("tf/tensorflow/core/framework/op.h",
              "#undef REGISTER_OP\n#define REGISTER_OP(name) static auto op = Wrapper(name)\n"
              "struct Defaults { static constexpr const char* const kAttr = \"n: int\"; };");
  project.Include("tf");
  CHECK(project.Signatures() == "A(n: int)");
}

TEST_CASE("a source cannot make the preprocessor open a file of its choosing") {
  CppProject project;
  const std::string pipe = project.root() / "pipe.h";
  REQUIRE(::mkfifo(pipe.c_str(), 0600) == 0);
  const std::string secret = project.Put("secret.txt", "REGISTER_OP(\"Leaked\");");
  std::filesystem::create_symlink(secret, project.root() / "link.h");
  const std::string quoted = "\"" + pipe + "\"";
  project.Add("@ops.cc", Join({"#include " + quoted, "%:include " + quoted,
                               "#inc\\\nlude " + quoted, "/**/ # /**/ include " + quoted,
                               "#include_next " + quoted, "#define NAME " + quoted, "#include NAME",
                               "#include \"secret.txt\"", "#include \"link.h\"",
                               "#pragma GCC dependency " + quoted, "#define JOIN(a, b) a##b",
                               "JOIN(_Pra, gma)(\"GCC dependency \\\"" + pipe + "\\\"\")",
                               "#if JOIN(__has_, include)(NAME)", "#endif", "REGISTER_OP(\"A\");"},
                              "\n"));
  CHECK(project.Signatures() == "A()");
}

TEST_CASE("no line of a copy includes anything, whatever the bytes were") {
  const std::vector<std::string> pieces{"#",    "%:",  "include ", "\"x.h\"",  "\n", "\r", "\\",
                                        "R\"(", ")\"", "/*",       "*/",       "//", "'",  "\"",
                                        " ",    "if ", "define ",  "\xc2\xa0", "1",  "%",  ":"};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (int i = 0; i < 16; ++i) text += pieces[random() % pieces.size()];
    const std::string copy = SafeCopy(SourceFile(text));
    const LexedText lexed(copy);
    const bool is_safe =
        lexed.unclosed_line == 0 && std::ranges::none_of(LinesOf(lexed.tokens), [](Tokens line) {
          return line[0].text == "#" && IsAt(line, 1, "include");
        });
    if (!is_safe) FAIL(Printable(text));
  }
  CHECK(SafeCopy(SourceFile("#include \"x.h\"")).find("x.h") == std::string::npos);
}

TEST_CASE("a define that is no macro definition is refused") {
  for (const char* define : {"@flags", "-fplugin=x", "A=1\n#include <x.h>", "A=/*", "A=\\"}) {
    CppProject project("REGISTER_OP(\"A\");");
    project.Define(define);
    CHECK_CONTAINS(ErrorOf([&] { project.Ops(); }), "cannot define");
  }
}

TEST_CASE("macros and constants that grow without bound are refused") {
  std::string macros = "#define M0 \"" + std::string(10000, 'x') + "\"\n";
  std::string constants = "const std::string k0 = \"xxxxxxxx\";\n";
  for (int i = 1; i <= 60; ++i) {
    macros += fmt::format("#define M{} M{} M{}\n", i, i - 1, i - 1);
    constants += fmt::format("const std::string k{} = k{} + k{};\n", i, i - 1, i - 1);
  }
  CHECK_CONTAINS(ErrorOf([&] { CppProject(macros + "REGISTER_OP(M60);").Ops(); }),
                 "ops.cc: cannot preprocess it");
  CHECK_CONTAINS(ErrorOf([&] { CppProject(constants + "REGISTER_OP(k60);").Ops(); }),
                 "strings pass the limit");
  CHECK_CONTAINS(ErrorOf([&] { CppProject("auto a = b; auto b = a; REGISTER_OP(a);").Ops(); }),
                 "nest more than");
}

}  // namespace opcompat
