#include "base/file.h"
#include "base/installation.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {

TEST_CASE("an installed tree works wherever it is moved") {
  const TempFolder folder;
  const auto run = [&](std::vector<std::string> arguments) {
    const ProcessResult result =
        RunProcess({.arguments = std::move(arguments), .folder = folder.path()});
    INFO(result.output << result.errors);
    CHECK(result.status == 0);
    return result.output;
  };
  run({"cmake", "--install", SiblingProgram(".."), "--prefix", folder.path() + "/first"});
  const std::string prefix = folder.path() + "/moved";
  std::filesystem::rename(folder.path() + "/first", prefix);
  const std::string program = prefix + "/bin/opcompat";

  CHECK(std::filesystem::exists(prefix + "/bin/opcompat-worker"));
  CHECK_CONTAINS(run({program, "check", prefix + "/share/opcompat"}), "0 errors");
  CHECK_CONTAINS(run({program, "diff", "tf:2.18", "tf:2.19"}), "tf:2.19.1");
  CHECK_CONTAINS(run({program, "verify", "--op", "Neg"}), "Neg");
  folder.Write("graph.pbtxt", "node { name: 'n' op: 'NoOp' }");
  CHECK_CONTAINS(run({program, "model", "graph.pbtxt"}), "tf:2.21.0");
  CHECK_CONTAINS(ReadFile(prefix + "/share/man/man1/opcompat.1"), "\\-\\-accept\\-breaking");
  CHECK_CONTAINS(ReadFile(prefix + "/share/zsh/vendor-completions/_opcompat"), "--accept-breaking");
  CHECK(run({"bash", "-c",
             ". moved/share/bash-completion/completions/opcompat\n"
             "try() { COMP_WORDS=(opcompat \"$@\"); COMP_CWORD=$#; _opcompat; echo "
             "\"${COMPREPLY[*]}\"; }\n"
             "try upd; try update --acc; try explain default-rem"}) ==
        "update\n--accept-breaking\ndefault-removed\n");
}

}  // namespace opcompat
