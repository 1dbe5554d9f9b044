#include "cpp_project.h"
#include "support/catch.h"

namespace opcompat {
namespace {

// Shortens the names of the C API's functions.
std::string WithCApi(const std::string& code) {
  return "#define NEW TF_NewOpDefinitionBuilder\n#define ATTR TF_OpDefinitionBuilderAddAttr\n"
         "#define DONE(b) TF_RegisterOpDefinition(b, status)\n#define BUILDER "
         "TF_OpDefinitionBuilder*\n" +
         code;
}

std::string CApiError(const std::string& code) {
  return ErrorOf([&] { CppProject(WithCApi(code)).Ops(); });
}

}  // namespace

TEST_CASE("the C API is read through helpers that take the builder, and through static strings") {
  CppProject project(WithCApi(R"src(#include "helpers.h"
    const char kAttr[] = "wrong: int";
    const char* Padding() { static const char text[] = "padding: {'SAME'}"; return text; }
    std::string Sized(const std::string& name, int size = 1) {
      const std::string type = ": int = ";
      return name + type + std::to_string(size);
    }
    namespace inner {
    const char kType[] = "T: type";
    void AddType(BUILDER builder, bool is_list) {
      if (is_list) {
        ATTR(builder, "T: list(type)");
        return;
      }
      ATTR(builder, kType);
    }
    }
    void Finish(BUILDER op, TF_Status* status) { inner::AddType(op, true); DONE(op); }
    void A() {
      static const char* const kAttr = "local: bool";
      BUILDER b = NEW("A");
      if (b == nullptr) return;
      inner::AddType(b, false);
      const std::string size = Sized("n", 3);
      ATTR(b, kAttr); ATTR(b, Padding()); ATTR(b, size.c_str());
      DONE(b);
    }
    void B(TF_Status* status) { auto* b = NEW("B"); Declared(b); Finish(b, status); })src"));
  project.Put("helpers.h", "void Declared(TF_OpDefinitionBuilder* b);");
  project.Put("helpers.cc", R"(static const char kAttr[] = "d: float";
    void Declared(TF_OpDefinitionBuilder* b) { TF_OpDefinitionBuilderAddAttr(b, kAttr); })");
  CHECK(project.Signatures() ==
        R"(A(T: type, local: bool, padding: {"SAME"}, n: int = 3) B(d: float, T: list(type)))");
  CHECK(Outline(project.Ops().findings).empty());
}

TEST_CASE("a function or a loop that makes a builder is read once for each use") {
  CppProject project(WithCApi(R"src(
    void Unary(const char* name, const char* attr) { auto* b = NEW(name); ATTR(b, attr); DONE(b); }
    static void WithGradient(const std::string& name) {
      Unary(name.c_str(), "f: int");
      Unary((name + "Grad").c_str(), "g: int");
    }
    static bool done = [] {
      WithGradient("A");
      for (const char* name : {"B", "C"}) Unary(name, "l: int");
      return true;
    }();)src"));
  project.Add(
      "other.cc",
      "#define NAME \"D\"\nvoid Unary(const char*, const char*);\n"
      "void Init() {\nUnary(NAME, \"o: int\");\n#if GPU\nUnary(\"E\", \"o: int\");\n#endif\n}");
  CHECK(project.Signatures() == "A(f: int) AGrad(g: int) B(l: int) C(l: int) D(o: int)");
  CHECK(project.Ops().ops.back().location == Location{"other.cc", 4});
  CHECK(Outline(project.Ops().findings) == "other.cc:5 registration-undecided  GPU\n");
}

TEST_CASE("what may change a builder unseen makes its op unreadable") {
  const auto error = [](const std::string& before, const std::string& between) {
    return CApiError("const char kAttr[] = \"global: int\";\n" + before +
                     "\nvoid A(bool flag) { auto* b = NEW(\"A\"); " + between + " DONE(b); }");
  };
  CHECK_CONTAINS(error("", "Elsewhere(b);"),
                 "passed to Elsewhere(), whose definition was not found");
  CHECK_CONTAINS(error("", "if (flag) ATTR(b, kAttr);"), "cannot tell what 'if (flag)");
  CHECK_CONTAINS(error("", "for (int i = 0; i < 2; ++i) ATTR(b, kAttr);"), "cannot tell what 'for");
  CHECK_CONTAINS(error("", "auto* copy = b; ATTR(copy, kAttr);"), "cannot tell what 'auto* copy");
  CHECK_CONTAINS(error("", "ADD_CHECKPOINT_ATTRS;"), "cannot tell what 'ADD_CHECKPOINT_ATTRS;'");
  CHECK_CONTAINS(error("", "const char* kAttr = \"a: int\"; if (flag) { kAttr = \"b: int\"; }"),
                 "cannot tell what 'if");
  CHECK_CONTAINS(
      error("", "std::string kAttr = \"a: int\"; bool ok = Edit(kAttr); ATTR(b, kAttr.c_str());"),
      "cannot work out 'kAttr'");
  CHECK_CONTAINS(error("void Add(BUILDER b) { if (Old()) return; ATTR(b, kAttr); }", "Add(b);"),
                 "cannot tell what 'if (Old())");
  CHECK_CONTAINS(error("void Add(BUILDER b) { Add(b); }", "Add(b);"), "helpers nest more than");
  CHECK_CONTAINS(CApiError("void A() { auto* b = NEW(\"A\"); }"),
                 "not passed to TF_RegisterOpDefinition");
  CHECK_CONTAINS(CApiError("void A(const char* name) { auto* b = NEW(name); DONE(b); }"),
                 "cannot work out 'name'");
  CHECK_CONTAINS(CApiError("void A(const char* name) { auto* b = NEW(name); DONE(b); }\n"
                           "void All() { A(\"A\"); Apply(names, &A); }"),
                 "ops.cc:6: cannot read a registration");
}

TEST_CASE("an #if in a helper is reported for the op that uses the helper") {
  CppProject project(R"src(void Add(TF_OpDefinitionBuilder* b) {
#ifdef WIDE
      TF_OpDefinitionBuilderAddAttr(b, "wide: int");
#endif
    }
    void A() { auto* b = TF_NewOpDefinitionBuilder("A"); Add(b); TF_RegisterOpDefinition(b, s); })src");
  CHECK(Outline(project.Ops().findings) == "ops.cc:2 registration-undecided A WIDE\n");

  CppProject apart(
      WithCApi("#include \"add.h\"\nvoid A() { auto* b = NEW(\"A\"); Add(b); DONE(b); }"));
  apart.Put("add.h", "void Add(TF_OpDefinitionBuilder* b);");
  apart.Put("add.cc", "void Add(TF_OpDefinitionBuilder* b) {\n#if X\nf(b);\n#endif\n}");
  CHECK_CONTAINS(ErrorOf([&] { apart.Ops(); }), "Add() has an #if");
}

TEST_CASE("helpers that multiply without bound are refused") {
  std::string code = "void F0(BUILDER b) {}\n";
  for (int level = 1; level < 60; ++level)
    code += fmt::format("void F{0}(BUILDER b) {{ F{1}(b); F{1}(b); }}\n", level, level - 1);
  CHECK_CONTAINS(CApiError(code + "void A() { auto* b = NEW(\"A\"); F59(b); DONE(b); }"),
                 "the file's functions expand past the limit");
}

}  // namespace opcompat
