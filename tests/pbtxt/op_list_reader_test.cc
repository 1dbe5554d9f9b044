#include "pbtxt/op_list_reader.h"

#include <boost/algorithm/string/replace.hpp>
#include <random>

#include "base/parallel.h"
#include "pbtxt/text_reader.h"
#include "pbtxt/text_writer.h"
#include "support/catch.h"

namespace opcompat {
namespace {

const std::string kClean = R"(op {
  name: "Addons>Gelu"
  input_arg {
    name: "x"
    type_attr: "T"
  }
  output_arg {
    name: "y"
    type: DT_VARIANT
    experimental_full_type {
      type_id: TFT_DATASET
    }
  }
  attr {
    name: "T"
    type: "type"
    allowed_values {
      list {
        type: DT_HALF
        type: DT_FLOAT
      }
    }
  }
  attr {
    name: "cap"
    type: "float"
    default_value {
      f: -inf
    }
  }
  summary: "Has } and # and \" in it."
  deprecation {
    version: 3
  }
}
op {
  name: "Bar"
}
)";

std::string Replaced(const std::string& from, const std::string& to,
                     const std::string& text = kClean) {
  return boost::replace_all_copy(text, from, to);
}

pb::OpList ReadList(std::string_view bytes, const std::string& path = "f") {
  pb::OpList list;
  for (const OpEntry& entry : OpListReader().Read(bytes, path)) *list.add_op() = *entry.def;
  return list;
}

std::string ReadError(std::string_view bytes, const std::string& path = "f") {
  return ErrorOf([&] { ReadList(bytes, path); });
}

}  // namespace

TEST_CASE("spellings that keep the lines give the same ops on the same lines") {
  const std::string text = GENERATE(
      as<std::string>(), kClean, Replaced("\n", "\r\n"), "\xef\xbb\xbf" + kClean,
      Replaced("  ", "\t"), Replaced("{\n", "{ # a } 'comment\n"),
      Replaced("}\n", ">\n", Replaced("{\n", "<\n")), Replaced(" {\n", ": {\n"),
      Replaced("}\n", "};\n"), kClean.substr(0, kClean.size() - 1),
      Replaced("type: DT_HALF\n        type: DT_FLOAT", "type: [DT_HALF,\n 1]"),
      Replaced("\"Bar\"", "'B' 'ar'"), "goo.gle/debugstr   " + kClean,
      Replaced("  }\n  attr {\n    name: \"cap\"", "  },\n  {\n    name: \"cap\"",
               Replaced("  }\n  summary", "  }]\n  summary",
                        Replaced("attr {\n    name: \"T\"", "attr: [{\n    name: \"T\""))));
  INFO(text);
  CHECK(ToText(ReadList(text)) == kClean);
  const std::vector<OpEntry> entries = OpListReader().Read(text, "f");
  CHECK(entries[0].location == Location{"f", 1});
  CHECK(entries[0].LocationOf("x").line == 3);
  CHECK(entries[0].LocationOf("y").line == 7);
  CHECK(entries[0].LocationOf("T").line == 14);
  CHECK(entries[0].LocationOf("cap").line == 24);
  CHECK(entries[0].DeprecationLocation().line == 32);
  CHECK(entries[1].location.line == 36);
}

TEST_CASE("other layouts and the wire format give the same ops") {
  CHECK(ToText(ReadList(Replaced("\n", " "))) == kClean);
  CHECK(ToText(ReadList("op: [" + Replaced("}\nop {", "}, {").substr(3) + "]")) == kClean);
  CHECK(ToText(ReadList("go/debugproto \n" + kClean)) == kClean);
  CHECK(ToText(ReadList(ToBinary(ReadList(kClean)), "f.pb")) == kClean);
}

TEST_CASE("a fork's dtypes and fields come back as they were") {
  const std::string fork = Replaced(
      "  name: \"Bar\"\n", "  name: \"Bar\"\n  cost {\n    flops: -2\n    unit: \"a\\n\"\n  }\n",
      Replaced("      f: -inf\n    }\n", "      f: -inf\n    }\n    tuned: true\n",
               Replaced("TFT_DATASET", "TFT_STREAM", Replaced("DT_HALF", "DT_POSIT16"))));
  CHECK(ToText(ReadList(fork)) == fork);
  CHECK(ToText(ReadList(Replaced("\n", "\t", fork))) == fork);
  CHECK(ErrorOf([&] { ToBinary(ReadList(Replaced("DT_HALF", "DT_POSIT16"))); }) ==
        "'DT_POSIT16' has no number here, so a binary file would lose it; write text");
}

TEST_CASE("an unknown field of a binary file is kept in binary and refused in text") {
  const std::string bytes =
      "\x0a\x08\x0a\x03"
      "Foo"
      "\x98\x06\x01";
  CHECK(ToBinary(ReadList(bytes, "f.pb")) == bytes);
  CHECK(ErrorOf([&] { ToText(ReadList(bytes, "f.pb")); }) ==
        "field number op.99 has no name here, so text would lose it; write a .pb file");
}

TEST_CASE("a syntax error has its file and line and column and a caret") {
  CHECK(ReadError("op {\n\tname: Foo\n}\n") ==
        "f:2:8: Expected string, got: Foo\n   name: Foo\n         ^");
  CHECK(ReadError("op { fork: 1 attr { minimum: x } }") ==
        "f:1:30: Expected integer, got: x\n  op { fork: 1 attr { minimum: x } }\n" +
            std::string(31, ' ') + "^");
  CHECK_CONTAINS(ReadError(Replaced("DT_FLOAT", "FLOAT")), "f:20:15: Unknown enumeration value");
  CHECK_CONTAINS(ReadError("op {\n  name: 'A'\n  name: 'B'\n}"), "f:3:3: Non-repeated field");
}

TEST_CASE("a missing or extra brace is reported near the mistake") {
  CHECK(
      ReadError("op {\n  name: 'A'\nop {\n  name: 'B'\n}\nop {\n  name: 'C'\n}\n") ==
      "f:3:1: 'op' cannot stand here; check the braces above it and what follows it\n  op {\n  ^");
  CHECK_CONTAINS(ReadError("op {\n  name: 'A'\n}\n  attr {\n  }\n}\n"),
                 "f:4:3: 'attr' cannot stand here");
  CHECK_CONTAINS(ReadError("op {\n  name: 'A'\n"), "f:2:12: the file ends too early");
}

TEST_CASE("a file that is not an op list is named for what it is") {
  CHECK_CONTAINS(ReadError("op {\n<<<<<<< HEAD\n  name: 'A'\n=======\n"),
                 "f:2:1: merge-conflict marker");
  CHECK_CONTAINS(ReadError(std::string("\xff\xfeo\0p\0", 6)), "UTF-16");
  CHECK_CONTAINS(ReadError(std::string("\0o\0p\0 ", 6)), "UTF-16");
  for (const char* path : {"f", "f.pb"}) {
    CHECK_CONTAINS(ReadError("version https://git-lfs.github.com/spec/v1\noid sha256:0\n", path),
                   "Git LFS pointer");
  }
  CHECK_CONTAINS(ReadError("op { graph_op_name: 'Abs' in_arg { name: 'x' } }"),
                 "f:1: this is an api_def file");
  CHECK_CONTAINS(ReadError("# saved\nnode { name: 'a' op: 'Abs' }"), "f:2:1: this is a GraphDef");
  CHECK_CONTAINS(ReadError("\x0a\x08\x0a\x01x\x12\x03"
                           "Abs",
                           "f.pb"),
                 "this is a GraphDef");
  CHECK_CONTAINS(ReadError(ToBinary(ReadList(kClean))), "this is not text");
  CHECK_CONTAINS(ReadError(kClean, "f.pb"), "not a binary OpList");
  CHECK_CONTAINS(ReadError("# ops\rop { name: 'A' }\r"), "bare carriage return");
}

TEST_CASE("nesting is refused past its limit in known and unknown fields alike") {
  const auto nested = [](const std::string& field, int levels) {
    std::string text = "op { input_arg { experimental_full_type {";
    for (int level = 3; level < levels; ++level) text += field + " {";
    return text + std::string(levels, '}');
  };
  CHECK(ReadList(nested("args", 100)).op_size() == 1);
  CHECK_CONTAINS(ReadError(nested("args", 101)), "nested deeper than the limit of 100 levels");
  CHECK(ReadList(nested("fork", 100)).op_size() == 1);
  CHECK_CONTAINS(ReadError(nested("fork", 100000)), "nested deeper than the limit of 100 levels");
}

TEST_CASE("reading block by block agrees with one parse of the whole text") {
  const std::vector<std::string> pieces{"{",
                                        "}",
                                        "<",
                                        ">",
                                        "[",
                                        "]",
                                        "\"",
                                        "'",
                                        "#",
                                        "\n",
                                        ":",
                                        ",",
                                        "\\",
                                        " attr {} ",
                                        " op {} ",
                                        "x",
                                        std::string(1, '\0')};
  std::mt19937 random(4);
  int accepted = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string text = kClean;
    for (int edits = 1 + static_cast<int>(random() % 2); edits > 0; --edits) {
      text.replace(8 + random() % (text.size() - 8), random() % 2,
                   pieces[random() % pieces.size()]);
    }
    INFO(text);
    pb::OpList whole;
    const bool is_valid = ErrorOf([&] { ParseText(text, "f", whole); }) == "(no error)";
    REQUIRE(is_valid == (ReadError(text) == "(no error)"));
    if (is_valid) REQUIRE(ToText(ReadList(text)) == ToText(whole));
    accepted += static_cast<int>(is_valid);
  }
  CHECK(accepted > 300);
}

TEST_CASE("the first error of a file is the same on any number of threads") {
  std::string text;
  for (int op = 0; op < 400; ++op) text += op < 200 ? "op { name: 'A' }\n" : "op { name: 1 }\n";
  SetThreadCount(GENERATE(1, 2, 8));
  CHECK_CONTAINS(ReadError(text), "f:201:12:");
  SetThreadCount(0);
}

TEST_CASE("a control byte in a comment does not make a file binary") {
  CHECK(OpListReader().Read("op: [{ name: 'A' }]\n# \x19\n", "ops.pbtxt").size() == 1);
}

}  // namespace opcompat
