#pragma once

#include <string>
#include <utility>
#include <vector>

#include "support/catch.h"
#include "support/program.h"

namespace opcompat {

// The standard output of a run that must succeed.
inline std::string OutputOf(std::vector<std::string> arguments, const std::string& folder = {}) {
  ProcessResult result = RunOpcompat(std::move(arguments), folder);
  INFO(result.errors);
  REQUIRE(result.status == 0);
  return std::move(result.output);
}

// old.pbtxt and new.pbtxt, with a change for each topic of a changelog.
class EveryTopic : public TempFolder {
 public:
  EveryTopic() {
    Write("old.pbtxt", R"(
      op { name: "Abs" attr { name: "T" type: "type" allowed_values { list { type: [DT_FLOAT, DT_INT8] } } } }
      op { name: "Cast" attr { name: "To" type: "type" allowed_values { list { type: [DT_FLOAT] } } } }
      op { name: "Join" attr { name: "N" type: "int" has_minimum: true minimum: 2 } }
      op { name: "Neg" attr { name: "T" type: "type" allowed_values { list { type: [DT_HALF, DT_FLOAT] } } } }
      op { name: "Pool" attr { name: "k" type: "int" } }
      op { name: "Rpc" }
      op { name: "Sort" })");
    Write("new.pbtxt", R"(
      op { name: "Abs" attr { name: "T" type: "type" allowed_values { list { type: [DT_FLOAT, DT_HALF] } } } }
      op { name: "Cast" attr { name: "To" type: "type" allowed_values { list { type: [DT_FLOAT, DT_HALF, DT_UINT8] } } } }
      op { name: "Join" attr { name: "N" type: "int" has_minimum: true minimum: 1 } is_stateful: true }
      op { name: "Neg" attr { name: "T" type: "type" allowed_values { list { type: [DT_FLOAT, DT_HALF] } } } }
      op { name: "Pool" attr { name: "k" type: "int" } deprecation { version: 9 } }
      op { name: "PoolV2" input_arg { name: "k" type: DT_INT32 } }
      op { name: "RpcV2" }
      op { name: "Sort" attr { name: "stable" type: "bool" default_value { b: false } }
                        attr { name: "axis" type: "int" default_value { i: 0 } } }
      op { name: "Zeta" })");
  }
};

inline constexpr char kHostileText[] = "</script><script>document.title='x'</script>\"`|%::@all";

// A repository whose last commit has kHostileText in its subject, an op's name and a default.
class HostileRepository : public TestRepository {
 public:
  HostileRepository() {
    Write("ops.pbtxt", R"(op { name: "Foo" })");
    CommitAll("Start");
    Git({"tag", "<b>`v1`"});
    const std::string text =
        R"(</script><script>document.title='x'</script>\"`|%::@all\n# Heading)";
    Write("ops.pbtxt", R"(op { name: "Foo" attr { name: "a" type: "string" default_value { s: ")" +
                           text + R"(" } } } op { name: ")" + text + R"(" })");
    CommitAll(kHostileText);
  }

  std::string Changelog(const std::string& format) const {
    return OutputOf({"changelog", "--git", "<b>`v1`..", "--format", format}, path());
  }
};

}  // namespace opcompat
