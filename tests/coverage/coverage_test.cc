#include "coverage/kernel_coverage.h"
#include "coverage/list_check.h"
#include "pbtxt/text_reader.h"
#include "support/catch.h"

namespace opcompat {
namespace {

constexpr std::string_view kOps = R"(
  op { name: "Abs" attr { name: "T" type: "type" allowed_values { list { type: [DT_HALF, DT_FLOAT] } } } }
  op { name: "Copy" attr { name: "T" type: "type" } }
  op { name: "CopyV2" }
  op { name: "Old" deprecation { version: 7 explanation: "Use Abs" } })";

std::string Sentences(const Findings& findings) {
  std::string text;
  for (const Finding& finding : findings)
    text += fmt::format("{} {}: {}\n", finding.rule->id, finding.op, finding.message);
  return text;
}

std::string Kernel(std::string_view op, std::string_view device, std::string_view attr,
                   std::string_view dtypes) {
  return fmt::format(
      R"(kernel {{ op: "{}" device_type: "{}" constraint {{ name: "{}" allowed_values {{ list {{ type: [{}] }} }} }} }})",
      op, device, attr, dtypes);
}

KernelCoverage Measure(const std::string& kernels, const CoverageScope& scope = {}) {
  pb::KernelList list;
  ParseText(kernels, "kernels.cc", list);
  std::vector<KernelEntry> entries = KernelEntriesOf(list, "kernels.cc");
  for (KernelEntry& entry : entries) entry.location.line = 1;
  return MeasureKernelCoverage(ParseRegistry(kOps), KernelIndex(entries), scope);
}

std::string ListFaults(std::string_view text) {
  const NameTable table{{"ABS", {"Abs"}}, {"Fused", {}}, {"Lost", {"Gone"}}};
  return Sentences(CheckNameList(ReadNameList(text, "list.txt"), ParseRegistry(kOps), table));
}

}  // namespace

TEST_CASE("a filter narrows the cells and the findings to its ops and dtypes") {
  const std::string kernels =
      Kernel("Abs", "CPU", "T", "DT_FLOAT, DT_INT32") + Kernel("Copy", "CPU", "T", "DT_FLOAT");
  const auto findings = [&](const OpFilter& filter) {
    return Sentences(Measure(kernels, {.is_complete = true, .filter = filter}).findings);
  };
  CHECK(findings({.ops = {"C*V2"}}) == "kernel-missing CopyV2: no CPU kernel at all\n");
  CHECK(findings({.dtypes = {"float32"}}).empty());
  CHECK(findings({.dtypes = {"half"}}) ==
        "kernel-missing Abs: no CPU kernel for T = half\n"
        "kernel-missing Copy: no CPU kernel for T = half\n");
  CHECK(findings({.ops = {"Abs"}, .dtypes = {"DT_INT32"}}) ==
        "kernel-undeclared Abs: a CPU kernel takes T = int32, which the op does not allow\n");
  CHECK(ErrorOf([&] { findings({.ops = {"Abs"}, .dtypes = {"bool"}}); }) ==
        "none of these ops allows such a dtype");
}

TEST_CASE("a filter keeps the entries of a list that stand for its ops") {
  const NameList list = ReadNameList("ABS\nABS\nOld\n", "list.txt");
  CHECK(Sentences(CheckNameList(list, ParseRegistry(kOps), {{"ABS", {"Abs"}}}, {.ops = {"Abs"}})) ==
        "list-duplicated ABS: is listed on line 1 already\n");
}

TEST_CASE("each device is judged for the ops that have a kernel on it") {
  const KernelCoverage coverage = Measure(Kernel("Abs", "CPU", "T", "DT_FLOAT, DT_HALF") +
                                          Kernel("Abs", "GPU", "T", "DT_FLOAT, DT_INT32"));
  CHECK(Sentences(coverage.findings) ==
        "kernel-missing Abs: no GPU kernel for T = half\n"
        "kernel-undeclared Abs: a GPU kernel takes T = int32, which the op does not allow\n");
  CHECK(coverage.findings[0].values == std::vector<std::string>{"DT_HALF"});
  CHECK(coverage.rows_by_device.at("CPU").at(0).cells.size() == 2);
  CHECK(coverage.unjudged_ops == std::vector<std::string>{"Copy", "CopyV2", "Old"});
}

TEST_CASE("a default kernel fills the gaps of every device") {
  const KernelCoverage coverage =
      Measure(Kernel("Abs", "GPU", "T", "DT_FLOAT") + Kernel("Abs", "DEFAULT", "T", "DT_HALF"));
  CHECK(coverage.findings.empty());
  CHECK(coverage.rows_by_device.size() == 1);
}

TEST_CASE("a whole build is judged for ops that it has no kernel for") {
  const std::string kernels =
      R"(kernel { op: "Abs" device_type: "CPU" } kernel { op: "Copy" device_type: "CPU" })";
  CHECK(Sentences(Measure(kernels, {.is_complete = true, .unsure_ops = {"Old"}}).findings) ==
        "kernel-missing CopyV2: no CPU kernel at all\n");
  CHECK(Measure(kernels).findings.empty());
}

TEST_CASE("gaps in an attr that allows any dtype are only information") {
  const Findings findings = Measure(Kernel("Copy", "CPU", "T", "DT_FLOAT")).findings;
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].severity == Severity::kInfo);
}

TEST_CASE("a kernel for an op or an attr that does not exist is undeclared") {
  CHECK(
      Sentences(Measure(Kernel("Abs", "CPU", "U", "DT_FLOAT") +
                        Kernel("Cpy", "CPU", "T", "DT_FLOAT") +
                        Kernel("_Internal", "CPU", "T", "DT_FLOAT"))
                    .findings) ==
      "kernel-undeclared Abs: a CPU kernel has a constraint on U, which is not an attr of the op\n"
      "kernel-undeclared Cpy: has a kernel, but is not an op in ops.pbtxt; did you mean 'Copy'?\n");
}

TEST_CASE("a list is sorted by section and without regard to case") {
  CHECK(ListFaults("Abs\nABS\nCopyV2\nFused\n\n# Custom\nCopy\n").empty());
  CHECK(ListFaults("Fused\nAbs\nCopy\nCopyV2\n") ==
        "list-unsorted Fused: is out of order: it belongs after CopyV2 (line 4)\n");
}

TEST_CASE("a repeated or unknown name is one finding") {
  CHECK(ListFaults("Abs\nFused\nAbs\nCopyV22\nLost\n") ==
        "list-duplicated Abs: is listed on line 1 already\n"
        "list-unknown-op CopyV22: matches no op of ops.pbtxt; did you mean 'CopyV2'?\n"
        "list-unknown-op Lost: stands for Gone, which ops.pbtxt does not have\n");
}

TEST_CASE("a listed op that is deprecated or has an unlisted successor is named") {
  CHECK(ListFaults("Copy\nOld\n") ==
        "list-op-succeeded Copy: has the successor CopyV2, which is not listed\n"
        "list-op-deprecated Old: is deprecated since GraphDef version 7; its successor is Abs\n");
}

}  // namespace opcompat
