#include <fmt/format.h>

#include "compat/compare_ops.h"
#include "compat/compare_registries.h"
#include "support/catch.h"

namespace opcompat {
namespace {

using Lines = std::vector<std::string>;

// "severity rule subject" and, for what it breaks, " old" and " new". The op comes last.
Lines Judge(const std::vector<std::string>& history_and_op) {
  std::vector<OpEntry> entries;
  entries.reserve(history_and_op.size());
  for (const std::string& text : history_and_op) entries.push_back(MakeOpEntry(ParseOp(text), {}));
  Lines lines;
  for (const Finding& found :
       CompareWithEntries(std::span(entries).first(entries.size() - 1), entries.back())) {
    lines.push_back(fmt::format("{} {} {}{}{}", SeverityName(found.severity), found.rule->id,
                                found.subject, found.backward ? "" : " old",
                                found.forward ? "" : " new"));
  }
  return lines;
}

const std::string kFloatX = "input_arg { name: 'x' type: DT_FLOAT }";
const std::string kFloatY = "input_arg { name: 'y' type: DT_FLOAT }";
const std::string kIntY = "input_arg { name: 'y' type: DT_INT32 }";
const std::string kRequiredK = "attr { name: 'k' type: 'int' }";
const std::string kOptionalK = "attr { name: 'k' type: 'int' default_value { i: 0 } }";

std::string ListOfLength(const std::string& length) {
  return "input_arg { name: 'more' type: DT_FLOAT number_attr: 'N' }"
         "attr { name: 'N' type: 'int' has_minimum: true default_value { i: " +
         length + " } }";
}

}  // namespace

TEST_CASE("swapped inputs are an error only where their types differ") {
  CHECK(Judge({kFloatX + kFloatY, kFloatY + kFloatX}) ==
        Lines{"warning input-reordered y old new"});
  CHECK(Judge({kFloatX + kIntY, kIntY + kFloatX}) == Lines{"error input-reordered y old new"});
}

TEST_CASE("a new list input is harmless only while it is empty by default") {
  CHECK(Judge({kFloatX, ListOfLength("0") + kFloatX}) ==
        Lines{"info input-added more", "info attr-added N"});
  CHECK(Judge({kFloatX, kFloatX + ListOfLength("4000000000000")}) ==
        Lines{"error input-added more old new", "info attr-added N"});
}

TEST_CASE("a later deprecation breaks only new graphs") {
  CHECK(Judge({"deprecation { version: 21 }", "deprecation { version: 22 }"}) ==
        Lines{"info deprecation-version-changed  new"});
}

TEST_CASE("lifting the list of dtypes adds some and imposing one removes some") {
  const std::string any = "attr { name: 'T' type: 'type' }";
  const std::string one =
      "attr { name: 'T' type: 'type' allowed_values { list { type: DT_HALF } } }";
  CHECK(Judge({one, any}) == Lines{"info dtype-added T new"});
  CHECK(Judge({any, one}) == Lines{"error dtype-removed T old"});
}

TEST_CASE("a removed attr breaks new graphs too unless old builds have a default for it") {
  CHECK(Judge({kOptionalK, ""}) == Lines{"error attr-removed k old"});
  CHECK(Judge({kRequiredK, ""}) == Lines{"error attr-removed k old new"});
}

TEST_CASE("a break against an earlier entry shows once the op changes") {
  CHECK(Judge({kRequiredK, "", ""}) == Lines{"warning history-conflict k old"});
  CHECK(Judge({kRequiredK, kRequiredK, "", "is_distributed_communication: true"}) ==
        Lines{"info flag-changed ", "error attr-removed k old new"});
}

TEST_CASE("an attr that came late without a default blocks even its own fixing") {
  CHECK(Judge({"", kRequiredK, kOptionalK}) ==
        Lines{"info default-added k new", "error attr-added-without-default k old new"});
}

TEST_CASE("a removed input is reported once whatever its earlier names") {
  CHECK(Judge({kFloatX, kFloatY, ""}) == Lines{"error input-removed y old new"});
}

TEST_CASE("a successor may be named by a deprecation but a wholly new family has none") {
  const Findings findings = DiffRegistries(
      ParseRegistry("op { name: 'Inv' deprecation { version: 1 } }"),
      ParseRegistry("op { name: 'Inv' deprecation { version: 1 explanation: 'Use Reciprocal' } }"
                    "op { name: 'Reciprocal' } op { name: 'Scan' } op { name: 'ScanV2' }"));
  REQUIRE(findings.size() == 3);
  CHECK(findings[0].message == "new op, the successor of Inv");
  CHECK(findings[2].rule->id == "op-added");
}

}  // namespace opcompat
