#include <nlohmann/json.hpp>

#include "cli_forks/sample_sources.h"
#include "support/sample_ops.h"

namespace opcompat {
namespace {

class ThreeLists : public TempFolder {
 public:
  ThreeLists(const std::string& base, const std::string& fork, const std::string& upstream) {
    Write("base.pbtxt", base);
    Write("fork.pbtxt", fork);
    Write("upstream.pbtxt", upstream);
  }

  nlohmann::json Report() const {
    return RunForJson({"fork", "fork.pbtxt", "--from", "base.pbtxt"}, path());
  }
  nlohmann::json ReportOnto() const {
    return RunForJson({"fork", "fork.pbtxt", "--from", "base.pbtxt", "--onto", "upstream.pbtxt"},
                      path());
  }
  ProcessResult RunOnto(const std::string& flags = "") const {
    return RunShell("opcompat fork fork.pbtxt --from base.pbtxt --onto upstream.pbtxt " + flags,
                    path());
  }
};

// "OP RULE STATUS" for each of the fork's changes.
std::set<std::string> StatusesOf(const nlohmann::json& report) {
  std::set<std::string> lines;
  for (const nlohmann::json& change : report["fork"]["changes"]) {
    lines.insert(change["op"].get<std::string>() + " " + change["rule"].get<std::string>() + " " +
                 change["status"].get<std::string>());
  }
  return lines;
}

std::string OpWithMode(const std::string& name, int value) {
  return SampleOp(
      name, "DT_HALF, DT_FLOAT",
      "attr { name: 'mode' type: 'int' default_value { i: " + std::to_string(value) + " } }");
}

}  // namespace

TEST_CASE("a fork moves to a newer upstream") {
  const std::string wide = "DT_HALF, DT_FLOAT, DT_DOUBLE";
  const ThreeLists lists(
      SampleOp("A") + SampleOp("B") + SampleOp("C"),
      SampleOp("A", wide) + SampleOp("B") + SampleOp("C") + SampleOp("Mine") + SampleOp("Both"),
      SampleOp("A") + SampleOp("B", "DT_FLOAT") + SampleOp("C") + SampleOp("Theirs") +
          "op { name: 'Both' input_arg { name: 'x' type: DT_STRING } }");
  CHECK(FindingKeys(lists.ReportOnto()) ==
        std::set<std::string>{"error fork-collision Both", "error dtype-removed B T",
                              "info dtype-added A T", "info op-added Mine"});
  const ProcessResult text = lists.RunOnto();
  CHECK(text.status == 1);
  CHECK_CONTAINS(text.output,
                 "changes that collide: 1; that carry over: 2; that upstream has too: 0");
  CHECK_CONTAINS(text.output, "B: upstream: T no longer allows half");
  for (const std::string format :
       {"json", "markdown", "html", "github", "gitlab", "sarif", "junit"}) {
    const ProcessResult result = lists.RunOnto("--format " + format);
    CHECK(result.status == 1);
    CHECK_CONTAINS(result.output, "both sides add this op");
  }
  lists.Write("opcompat.toml", "[[waiver]]\nop = 'B*'\nreason = 'Never used.'\n");
  CHECK(lists.RunOnto().status == 0);
}

TEST_CASE("each change of a fork is sorted") {
  const auto plain = [](std::string_view names) {
    std::string text;
    for (const char name : names) text += SampleOp({name});
    return text;
  };
  const std::string with_int = "DT_HALF, DT_FLOAT, DT_INT32", with_ints = with_int + ", DT_INT64";
  const ThreeLists lists(
      plain("ABCDEFGH"),
      SampleOp("A", with_int) + SampleOp("B", with_ints) + OpWithMode("C", 1) + OpWithMode("D", 1) +
          OpWithMode("E", 1) + SampleOp("H", "DT_FLOAT, DT_HALF") + SampleOp("Backport") +
          OpWithMode("Extended", 1),
      SampleOp("A", with_ints) + SampleOp("B", with_int) + OpWithMode("C", 1) + OpWithMode("D", 2) +
          OpWithMode("G", 1) + OpWithMode("Backport", 1) + SampleOp("Extended"));
  const nlohmann::json report = lists.ReportOnto();
  CHECK(StatusesOf(report) ==
        std::set<std::string>{"A dtype-added upstreamed", "B dtype-added carries-over",
                              "C attr-added upstreamed", "D attr-added collides",
                              "E attr-added collides", "F op-removed upstreamed",
                              "G op-removed carries-over", "H dtype-reordered carries-over",
                              "Backport op-added upstreamed", "Extended op-added carries-over"});
  std::set<std::string> faults = FindingKeys(report);
  std::erase_if(faults, [](const std::string& key) { return key.starts_with("info"); });
  CHECK(faults == std::set<std::string>{"error fork-collision D mode", "error fork-collision E",
                                        "error op-removed H", "warning op-removed G"});
}

TEST_CASE("fork says whether models load in each direction") {
  const auto verdicts = [](const std::string& fork) {
    const nlohmann::json section = ThreeLists(SampleOp("A"), fork, "").Report()["fork"];
    return section["fork_models_load_on_base"].dump() + " " +
           section["base_models_load_on_fork"].dump();
  };
  CHECK(verdicts(SampleOp("A")) == "true true");
  CHECK(verdicts(SampleOp("A") + SampleOp("Mine")) == "false true");
  CHECK(verdicts(OpWithMode("A", 1)) == "false true");
  CHECK(verdicts(SampleOp("A", "DT_FLOAT")) == "true false");
  CHECK(FindingKeys(ThreeLists(SampleOp("A"), SampleOp("A", "DT_FLOAT"), "").Report()) ==
        std::set<std::string>{"error dtype-removed A T"});
}

TEST_CASE("an op that ops.pbtxt never has is not removed by a fork, but any other is") {
  const TempFolder folder;
  const std::string without =
      "opcompat export tf:2.19 --no-prose | tr '\\n' '~' | sed 's/~op {/\\n&/g' | grep -v ";
  REQUIRE(RunShell(without + "'name: \"XlaDot\"' | tr '~' '\\n' >xla.pbtxt\n" + without +
                       "'name: \"Abs\"' | tr '~' '\\n' >abs.pbtxt",
                   folder.path())
              .status == 0);
  const nlohmann::json report =
      RunForJson({"fork", "xla.pbtxt", "--from", "tf:2.19"}, folder.path());
  CHECK(FindingKeys(report).empty());
  CHECK(report["fork"]["not_compared"] == nlohmann::json{"XlaDot"});
  CHECK(FindingKeys(RunForJson({"fork", "abs.pbtxt", "--from", "tf:2.19"}, folder.path())) ==
        std::set<std::string>{"error op-removed Abs"});
}

TEST_CASE("what a dated upstream knows only by name is not said to carry over") {
  const ThreeLists lists(SampleOp("Plain"), SampleOp("Plain") + SampleOp("DecodeWebP"), "");
  const nlohmann::json report = RunForJson(
      {"fork", "fork.pbtxt", "--from", "base.pbtxt", "--onto", "tf:2.19+fork.pbtxt"}, lists.path());
  CHECK(StatusesOf(report) == std::set<std::string>{"DecodeWebP op-added upstreamed"});
  const nlohmann::json dated = RunForJson(
      {"fork", "fork.pbtxt", "--from", "base.pbtxt", "--onto", "tf:2.20+base.pbtxt"}, lists.path());
  CHECK(StatusesOf(dated) == std::set<std::string>{"DecodeWebP op-added unchecked"});
  CHECK(FindingKeys(dated) == std::set<std::string>{"warning op-added DecodeWebP"});
}

TEST_CASE("an op that both sides add collides if its inputs are swapped") {
  const auto ratio = [](const std::string& first, const std::string& second) {
    return fmt::format(
        "op {{ name: 'Ratio' input_arg {{ name: '{}' type: DT_FLOAT }} input_arg {{ name: '{}' "
        "type: DT_FLOAT }} }}\n",
        first, second);
  };
  const ThreeLists lists(SampleOp("A"), SampleOp("A") + ratio("top", "bottom"),
                         SampleOp("A") + ratio("bottom", "top"));
  CHECK(FindingKeys(lists.ReportOnto()) == std::set<std::string>{"error fork-collision Ratio"});
}

TEST_CASE("a change to an op that a macro hides is part of the answer") {
  const TempFolder folder;
  const std::string code = CppOp("A") + "#if HAVE_NCCL\n" + CppOp("Hidden") + "#endif\n";
  folder.Write("base.cc", code);
  folder.Write("narrow.cc", code);
  REQUIRE(RunShell("sed -i '3s/, double//' narrow.cc", folder.path()).status == 0);
  CHECK_CONTAINS(
      RunShell("opcompat fork base.cc --from base.cc --onto narrow.cc", folder.path()).output,
      "in 1 op (Hidden).");
  const nlohmann::json report =
      RunForJson({"fork", "narrow.cc", "--from", "base.cc"}, folder.path());
  CHECK(report["fork"]["base_models_load_on_fork"].is_null());
}

}  // namespace opcompat
