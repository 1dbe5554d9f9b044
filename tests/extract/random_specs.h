#pragma once

#include <initializer_list>
#include <random>
#include <string>

namespace opcompat {

// Makes attr specs near the edges of what TensorFlow takes. About half of them are refused.
class RandomSpecs {
 public:
  explicit RandomSpecs(unsigned seed) : random_(seed) {}

  std::string Next() {
    const std::string kind = Pick({"int", "int", "float", "float", "bool", "string", "string",
                                   "type", "type", "shape", "tensor", "func"});
    const bool is_list = OneIn(3);
    std::string type = kind;
    if (kind == "string" && OneIn(3))
      type = "{" + Several("string", 1) + Pick({"", ",", " "}) + "}";
    if (kind == "type" && OneIn(2))
      type = OneIn(3) ? Allowed() : "{" + Allowed() + Comma() + Allowed() + "}";
    if (is_list) type = "list" + Blank() + "(" + Blank() + type + Blank() + ")";
    std::string spec = Pick({"a", "T", "a_1"}) + Blank() + ":" + Blank() + type + Blank();
    if ((is_list || kind == "int") && OneIn(5))
      spec +=
          ">=" + Blank() + Pick({"0", "0", "1", "-1", "010", "00", "+1", "1.0", "- 1"}) + Blank();
    if (!OneIn(8)) {
      spec += "=" + Blank() +
              (is_list ? "[" + Blank() + Several(kind, 0) + Blank() + "]" : Value(kind));
      if (OneIn(5)) spec += Pick({" ", "\n", " # note", ";", ",", " word", " word:", " i: 1"});
    }
    return OneIn(8) ? Damaged(spec) : spec;
  }

 private:
  bool OneIn(unsigned count) { return random_() % count == 0; }
  std::string Pick(std::initializer_list<const char*> choices) {
    return choices.begin()[random_() % choices.size()];
  }
  std::string Blank() { return Pick({"", "", "", " ", " ", "  ", "\t", "\n"}); }
  std::string Comma() { return Pick({",", ", ", ", ", " , ", ",\n"}); }

  std::string Several(const std::string& kind, unsigned least) {
    std::string text;
    for (unsigned left = least + random_() % 3; left > 0; --left) {
      text += Value(kind);
      if (left > 1) text += Comma();
    }
    return text;
  }

  std::string Allowed() {
    return Pick({"float", "float", "float32", "half", "float16", "int32", "int4", "bool",
                 "numbertype", "numerictype", "realnumbertype", "realnumerictype",
                 "realnumberictype", "quantizedtype", "float8_e5m2", "float_ref", "DT_FLOAT",
                 "Float", "int"});
  }

  std::string Integer() {
    if (OneIn(2)) return Pick({"0", "1", "7", "-3", "+1", "010", "-010", "-0", "+001"});
    return Pick({"2", "12", "00", "-001", "0x10", "1e3", "1.0", "1L", "1u", "- 1", "--1", "+-1",
                 "1_0", "2147483648", "9223372036854775807", "9223372036854775808",
                 "-9223372036854775808"});
  }

  std::string Real() {
    if (OneIn(4)) return Integer();
    if (OneIn(2))
      return Pick(
          {"0.5", ".5", "5.", "-.5", "+.5", "1e-3", "1E+3", "0.1", "01.5", "inf", "-inf", "nan"});
    return Pick({"0.5f",
                 "1f",
                 "00.5",
                 "1e",
                 "e3",
                 ".",
                 "1e39",
                 "-1e39",
                 "1e-46",
                 "1e-40",
                 "Inf",
                 "+inf",
                 "INF",
                 "infinity",
                 "-Infinity",
                 "NaN",
                 "-nan",
                 "inff",
                 "0x1p3",
                 "0x1.8",
                 "-0X1f",
                 "0x",
                 "1.2.3",
                 "16777217",
                 "3.4028235e38",
                 "1.0000000596046447753906251",
                 "0.100000000000000000000000000001",
                 "0.1000000000000000000000000000000000001"});
  }

  std::string Text() {
    const std::string quote = Pick({"'", "\""});
    std::string text = quote;
    for (unsigned left = random_() % 3; left > 0; --left) {
      text +=
          OneIn(2)
              ? Pick({"a", "SAME", " ", "#", "}", ",", "\n", "\xc3\xa9", "1"})
              : Pick({"\\n",   "\\\\",    "\\'",         "\\\"",        "\\?", "\\101",  "\\0",
                      "\\400", "\\8",     "\\x41",       "\\X4a",       "\\x", "\\x100", "\\u00e9",
                      "\\u12", "\\ud800", "\\U0001F600", "\\U00110000", "\\e", "\\a"});
    }
    return text + quote + (OneIn(20) ? " 'more'" : "");
  }

  std::string Shape() {
    if (OneIn(2)) return "{ dim { size: " + Integer() + " } }";
    return Pick({"{}", "<>", "{>", "{ unknown_rank: true }", "{ unknown_rank: t }", "[1, 2]", "[]",
                 "{ dim: [{ size: 1 }, < size: -1 name: 'n' >] }", "{ dim { size: 1 }, dim {} }",
                 "{ dim: [] }", "{ dim { size: 1 size: 2 } }", "{ dim { size 1 } }", "{ other }",
                 "{ other: 'x' }", "{ other: 1 }", "{ dim { size: 1; } }"});
  }

  std::string Value(const std::string& kind) {
    if (kind == "int") return Integer();
    if (kind == "float") return Real();
    if (kind == "string") return OneIn(12) ? "SAME" : Text();
    if (kind == "shape") return Shape();
    if (kind == "bool")
      return Pick(
          {"true", "false", "True", "False", "1", "0", "true", "t", "f", "TRUE", "01", "2"});
    if (kind == "type")
      return Pick({"DT_FLOAT", "DT_FLOAT", "DT_INT32", "DT_HALF", "DT_FLOAT8_E5M2", "1", "03", "+1",
                   "DT_FLOAT_REF", "DT_INVALID", "DT_NOPE", "float", "dt_float"});
    if (kind == "func") {
      return Pick({"{}", "{ name: 'f' }", "'f'", "{ name: 'f' attr { key: 'k' value { i: 010 } } }",
                   "{ attr { key: 'k' } }", "{ attr { value { b: 1 } } }",
                   "{ attr { key: 'k' value { i: 1 f: 1 } } }"});
    }
    const unsigned field = random_() % 4;
    if (field == 0) return "{ dtype: DT_FLOAT float_val: " + Real() + " }";
    if (field == 1) return "{ dtype: DT_DOUBLE double_val: [" + Real() + "] }";
    if (field == 2) return "{ dtype: DT_INT32 int_val: " + Integer() + " }";
    return "{ dtype: DT_UINT32 tensor_shape {} uint32_val: " + Integer() + " }";
  }

  std::string Damaged(std::string spec) {
    const std::size_t at = random_() % spec.size();
    return OneIn(2) ? spec.erase(at, 1)
                    : spec.insert(at, Pick({" ", ",", "_", "0", "#", "'", "x"}));
  }

  std::mt19937 random_;
};

}  // namespace opcompat
