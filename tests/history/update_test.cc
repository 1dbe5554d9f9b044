#include <boost/algorithm/string/replace.hpp>

#include "compat/compare_registries.h"
#include "history/history_files.h"
#include "pbtxt/op_list_reader.h"
#include "pbtxt/text_writer.h"
#include "support/catch.h"
#include "support/random_ops.h"

namespace opcompat {
namespace {

// The history's new bytes, or "(refused)".
std::string Updated(const std::string& history, const std::string& ops,
                    const std::vector<std::string>& accepted = {}, const std::string& path = "h") {
  const StoredHistory stored{
      path, false, {{path, history}}, History(path, OpListReader().Read(history, path))};
  const Registry registry = ParseRegistry(ops);
  const UpdatePlan plan = PlanUpdate(stored.history, registry, accepted);
  if (!plan.refusals.empty()) return "(refused)";
  const std::vector<FileChange> changes = ChangedFiles(stored, plan);
  return changes.empty() ? history : changes.at(0).bytes.value();
}

std::string Printed(const std::string& name, const std::string& parts = "") {
  pb::OpList list;
  *list.add_op() = ParseOp("name: '" + name + "' " + parts);
  return ToText(list);
}

const std::string kStateful = "is_stateful: true";

std::string AttrK(const std::string& default_value) {
  return "attr { name: 'k' type: 'int' default_value { i: " + default_value + " } }";
}

}  // namespace

TEST_CASE("an op goes after its own entries or where its name sorts and has no prose") {
  CHECK(Updated(Printed("B") + Printed("D"),
                Printed("E") + Printed("D") + Printed("C") + Printed("B", kStateful) +
                    Printed("A", "summary: 'Hi'")) == Printed("A") + Printed("B") +
                                                          Printed("B", kStateful) + Printed("C") +
                                                          Printed("D") + Printed("E"));
}

TEST_CASE("every other byte stays and new lines end as the file's do") {
  const std::string head = "\xef\xbb\xbf# ours\r\nop<name:'B'>;  # first\r\n";
  const std::string rest = "\r\n# about D\r\n\top { name: 'D' }";
  const auto crlf = [](const std::string& text) {
    return boost::replace_all_copy(text, "\n", "\r\n");
  };
  CHECK(Updated(head + rest, Printed("B") + Printed("C") + Printed("D", kStateful)) ==
        head + crlf(Printed("C")) + rest + "\r\n" + crlf(Printed("D", kStateful)));
  CHECK(Updated("goo.gle/debugstr\n" + Printed("B"), Printed("A") + Printed("B")) ==
        "goo.gle/debugstr\n" + Printed("A") + Printed("B"));
  CHECK(Updated("# none yet", Printed("A")) == "# none yet\n" + Printed("A"));
}

TEST_CASE("accepting a break drops only the entries that the op no longer suits") {
  const std::string history =
      Printed("A") + Printed("A", AttrK("1")) + Printed("A", AttrK("1") + kStateful);
  CHECK(Updated(history, Printed("A", AttrK("2"))) == "(refused)");
  CHECK(Updated(history, Printed("A", AttrK("2")), {"A"}) ==
        Printed("A") + Printed("A", AttrK("2")));
  CHECK(Updated(history, Printed("A"), {"*"}) == Printed("A"));
  CHECK(Updated(history + "op { name: 'B' } # gone\n", Printed("C"), {"[AB]"}) ==
        " # gone\n" + Printed("C"));
  CHECK(Updated(history + Printed("B"), Printed("C"), {"A"}) == "(refused)");
}

TEST_CASE("an op that passes loses a conflicting entry only when it is named in full") {
  const std::string history = Printed("A", AttrK("1")) + Printed("A");
  CHECK(Updated(history, Printed("A"), {"*"}) == history);
  CHECK(Updated(history, Printed("A"), {"A"}) == Printed("A"));
}

TEST_CASE("an invalid op cannot be accepted and a mistyped name is an error") {
  CHECK(Updated("", Printed("lower"), {"*"}) == "(refused)");
  CHECK(ErrorOf([] { Updated("", Printed("MatMul"), {"Matmul"}); }) ==
        "--accept-breaking: no op matches 'Matmul'; did you mean 'MatMul'?");
}

TEST_CASE("a fork's names are recorded and a binary history stays binary") {
  const std::string fork = Printed("A", "input_arg { name: 'x' type: DT_POSIT } is_pure: true");
  CHECK(Updated("", fork) == fork);
  pb::OpList list;
  list.add_op()->set_name("A");
  const std::string before = ToBinary(list);
  list.add_op()->set_name("B");
  CHECK(Updated(before, Printed("A") + Printed("B"), {}, "h.pb") == ToBinary(list));
}

TEST_CASE("check is silent after update and a second update changes nothing") {
  RandomOps random(5);
  for (int story = 0; story < 40; ++story) {
    std::vector<pb::OpDef> ops{random.Make("A"), random.Make("B"), random.Make("C")};
    std::string history;
    for (int step = 0; step < 12; ++step) {
      pb::OpList today;
      for (pb::OpDef& op : ops) {
        if (random.Below(2) == 0) op = random.Edit(op);
        if (op.name() == "A" || random.Below(8) > 0) *today.add_op() = op;
      }
      const std::string text = ToText(today);
      INFO(history << "\n" << text);
      history = Updated(history, text, {"*"});
      REQUIRE(
          CheckAgainstHistory(History("h", OpListReader().Read(history, "h")), ParseRegistry(text))
              .empty());
      REQUIRE(Updated(history, text) == history);
    }
  }
}

}  // namespace opcompat
