#include <nlohmann/json.hpp>

#include "fixtures.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

class PoolProject : public TempFolder {
 public:
  PoolProject() {
    Write("ops_history.v1.pbtxt", R"(
      op { name: "Gone" input_arg { name: "x" type: DT_FLOAT } }
      op { name: "Pool" input_arg { name: "x" type_attr: "T" }
           attr { name: "T" type: "type" allowed_values { list { type: [DT_FLOAT] } } } }
      op { name: "Pool" input_arg { name: "x" type_attr: "T" }
           attr { name: "T" type: "type" allowed_values { list { type: [DT_FLOAT, DT_HALF] } } }
           attr { name: "k" type: "int" default_value { i: 2 } } })");
    Write("ops.pbtxt", R"(op { name: "Pool" input_arg { name: "x" type_attr: "T" }
           attr { name: "T" type: "type" allowed_values { list { type: [DT_HALF] } } }
           attr { name: "k" type: "int" default_value { i: 2 } }
           is_stateful: true deprecation { version: 7 explanation: "Use PoolV2" } }
      op { name: "PoolV2" input_arg { name: "k" type: DT_INT32 } })");
  }
};

}  // namespace

TEST_CASE("show tells a project's op from its first entry to today") {
  CHECK(OutputOf({"show", "Pool"}, PoolProject().path()) == R"(Pool in ops.pbtxt:1
Deprecated from GraphDef version 7. Its successor is PoolV2.
Reason given: Use PoolV2

  inputs   x: T
  outputs  none
  attrs    T: {half}
           k: int = 2
  flags    is_stateful

Timeline through ops_history.v1.pbtxt
  entry 1  first seen, with attr T
           T: {float}
  entry 2  T now allows half
           new attr 'k: int = 2'
  today    T no longer allows float (breaking)
           deprecated: graphs of GraphDef version 7 or later no longer load
           became stateful

Successors
  Pool -> PoolV2: attr 'k' became an input
)");
}

TEST_CASE("show has a timeline for a removed op and for one that is not yet recorded") {
  const PoolProject project;
  const std::string gone = OutputOf({"show", "Gone"}, project.path());
  CHECK_CONTAINS(gone, "Not in ops.pbtxt.\n");
  CHECK_CONTAINS(gone, "  entry 1  first seen, with no attrs\n  today    removed\n");
  const std::string fresh = OutputOf({"show", "PoolV2"}, project.path());
  CHECK_CONTAINS(fresh, "  today  added, with no attrs\n");
  CHECK_CONTAINS(fresh, "Predecessor\n  Pool -> PoolV2: attr 'k' became an input\n");
}

TEST_CASE("show gives JSON") {
  const nlohmann::json json = RunForJson({"show", "Pool"}, PoolProject().path());
  CHECK(json["present"] == true);
  CHECK(json["signature"]["attrs"][0]["dtypes"] == nlohmann::json::array({"DT_HALF"}));
  CHECK(json["signature"]["deprecation"]["version"] == 7);
  CHECK(json["timeline"][0]["event"] == "first-seen");
  CHECK(json["timeline"][2]["changes"][0]["rule"] == "dtype-removed");
  CHECK(json["successors"][0]["attrs_to_inputs"] == nlohmann::json::array({"k"}));
}

TEST_CASE("show suggests the nearest name among present and removed ops") {
  const ProcessResult in_project = RunOpcompat({"show", "gon"}, PoolProject().path());
  CHECK(in_project.status == 2);
  CHECK_CONTAINS(in_project.errors, "ops.pbtxt has no op 'gon'; did you mean 'Gone'?");
  const ProcessResult bundled = RunOpcompat({"show", "MatMull"}, TempFolder().path());
  CHECK(bundled.status == 2);
  CHECK_CONTAINS(bundled.errors, "no bundled release has an op 'MatMull'; did you mean 'MatMul'?");
}

TEST_CASE("show ends at a ring of successors and keeps users' text off the terminal") {
  const TempFolder folder;
  folder.Write("ops.pbtxt", R"(
    op { name: "A" summary: "\033[2J\nhi" deprecation { version: 1 explanation: "Use B" } }
    op { name: "B" deprecation { version: 1 explanation: "Use A" } })");
  const std::string text = OutputOf({"show", "A"}, folder.path());
  CHECK_LACKS(text, "\x1b");
  CHECK_CONTAINS(text, "No timeline: found no history.");
  CHECK(text.ends_with("Successors\n  A -> B\n"));
}

TEST_CASE("show tells the deprecation and the successors of QuantizeAndDequantize") {
  const std::string text = OutputOf({"show", "QuantizeAndDequantize"}, TempFolder().path());
  CHECK_CONTAINS(text,
                 "Deprecated from GraphDef version 22. Its successor is QuantizeAndDequantizeV2.");
  CHECK_CONTAINS(text, "V2 (since tf:1.1.0): attrs 'input_min' and 'input_max' became inputs\n");
  CHECK_CONTAINS(text, "V3 (since tf:1.3.0): attr 'num_bits' became an input\n");
}

TEST_CASE("show follows an op that vanishes from the releases and comes back") {
  const nlohmann::json json = RunForJson({"show", "StatsAggregatorHandle", "--ops", "tf:1.14"});
  CHECK(json["present"] == false);
  CHECK(json["source"] == "tf:1.12.3");
  std::vector<std::string> events;
  for (const nlohmann::json& event : json["timeline"]) {
    events.push_back(event["when"].get<std::string>() + " " + event["event"].get<std::string>());
  }
  CHECK(events ==
        std::vector<std::string>{"tf:1.5.1 added", "tf:1.13.2 removed", "tf:1.15.2 returned"});
}

TEST_CASE("show finds the deprecation version moving in TensorFlow's history") {
  SKIP_WITHOUT_SHARED();
  const std::string text = OutputOf({"show", "QuantizeAndDequantize", "--history",
                                     std::string("c-a1e0ac4b62:") + kTensorFlowHistory},
                                    TensorFlowCommits());
  CHECK_CONTAINS(text, "the deprecation moved from version 21 to 22");
  CHECK_CONTAINS(text, "V2: attrs 'input_min' and 'input_max' became inputs\n");
  CHECK_CONTAINS(text, "V3: attr 'num_bits' became an input\n");
}

}  // namespace opcompat
