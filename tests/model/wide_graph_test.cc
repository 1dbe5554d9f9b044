#include <fmt/format.h>

#include "models.h"
#include "support/catch.h"

namespace opcompat {
namespace {

constexpr int kWidth = 2000;
// Every tensor of a wide node is float, except for the one at this index.
constexpr int kIntIndex = 1234;

// Joins `kWidth` copies of `pattern`, in which {0} is the index and {1} is its dtype.
std::string ForEachIndex(std::string_view pattern) {
  std::string text;
  for (int index = 0; index < kWidth; ++index) {
    text += fmt::format(fmt::runtime(pattern), index, index == kIntIndex ? "DT_INT32" : "DT_FLOAT");
  }
  return text;
}

std::string DtypeList() { return "list { " + ForEachIndex("type: {1} ") + "}"; }

// Feeds the nodes x0, x1 and so on.
std::string FedInputs() {
  return ForEachIndex(
      "node {{ name: 'x{0}' op: 'Placeholder' attr {{ key: 'dtype' value {{ type: {1} }} }} }} ");
}

// F(a0, a1, ...) returns its args as r0, r1, ...
std::string WideFunction() {
  return "library { function { signature { name: 'F' " +
         ForEachIndex(
             "input_arg {{ name: 'a{0}' type: {1} }} output_arg {{ name: 'r{0}' type: {1} }} ") +
         "} " + ForEachIndex("ret {{ key: 'r{0}' value: 'a{0}' }} ") + "} }\n";
}

}  // namespace

TEST_CASE("each output of a node with a long list of dtypes has its own dtype") {
  const std::string graph =
      Fed("s", "DT_STRING") +
      Named("r", "RestoreV2", "input: ['s', 's', 's'] " + Attr("dtypes", DtypeList())) +
      ForEachIndex(
          "node {{ name: 'o{0}' op: 'Identity' input: 'r:{0}' attr {{ key: 'T' value {{ type: {1} "
          "}} }} }} ");
  CHECK(ProblemsOf(graph) == "loads");
  CHECK(ProblemsOf(graph + Negating(fmt::format("r:{}", kIntIndex))) ==
        "fails; Neg: input 'x' takes float, but RestoreV2's output 'tensors' is int32");
  CHECK(ProblemsOf(graph + Negating(fmt::format("r:{}", kWidth))) ==
        fmt::format("fails; RestoreV2: output {} is read, but does not exist", kWidth));
}

TEST_CASE("each arg and result of a function with many of them has its own dtype") {
  const std::string inputs = ForEachIndex("input: 'x{0}' ");
  const auto graph = [](const std::string& passed, int read) {
    return FedInputs() + Named("call", "F", passed) + Negating(fmt::format("call:{}", read)) +
           WideFunction();
  };
  CHECK(ProblemsOf(graph(inputs, kWidth - 1)) == "loads");
  CHECK(ProblemsOf(graph(inputs, kIntIndex)) ==
        fmt::format("fails; Neg: input 'x' takes float, but F's output 'r{}' is int32", kIntIndex));
  CHECK(ProblemsOf(graph(ForEachIndex("input: 'x0' "), 0)) ==
        fmt::format("fails; F: input 'a{}' takes int32, but Placeholder's output 'output' is float",
                    kIntIndex));
}

TEST_CASE("nodes of one op with different list lengths have different outputs") {
  const auto unpack = [](const char* name, int count) {
    return Named(name, "Unpack",
                 "input: 'x' " + TypeAttr() + Attr("num", fmt::format("i: {}", count)));
  };
  const std::string graph = Fed("x") + unpack("two", 2) + unpack("three", 3) +
                            Named("first", "Neg", "input: 'two:1' " + TypeAttr());
  CHECK(ProblemsOf(graph + Negating("three:2")) == "loads");
  CHECK(ProblemsOf(graph + Negating("two:2")) ==
        "fails; Unpack: output 2 is read, but does not exist");
}

TEST_CASE("a function's default dtype counts if any caller leaves the attr out") {
  const std::string library =
      Function("F", "name: 'n' op: 'Neg' input: 'a' " + Attr("T", "placeholder: 'T'"),
               "input_arg { name: 'a' type_attr: 'T' } "
               "attr { name: 'T' type: 'type' default_value { type: DT_STRING } }");
  const std::string graph = Fed("x") + Named("given", "F", "input: 'x' " + TypeAttr()) + library;
  CHECK(ProblemsOf(graph) == "loads");
  CHECK(ProblemsOf(graph + Fed("s", "DT_STRING") + Named("omitted", "F", "input: 's'")) ==
        "loads; Neg: T = string is not allowed");
}

}  // namespace opcompat
