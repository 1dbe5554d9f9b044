#include <sys/stat.h>

#include <csignal>

#include "base/file.h"
#include "base/installation.h"
#include "support/catch.h"
#include "support/program.h"
#include "support/sample_ops.h"

namespace opcompat {
namespace {

// Runs a shell script in which $0 is the program.
ProcessResult RunScript(const std::string& script, const TempFolder& folder) {
  return RunProcess(
      {.arguments = {"bash", "-c", script, SiblingProgram("opcompat")}, .folder = folder.path()});
}

std::set<std::string> NamesIn(const TempFolder& folder) {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
    names.insert(entry.path().filename());
  return names;
}

std::string ManyOps(int count) {
  std::string ops;
  for (int number = 0; number < count; ++number)
    ops += SampleOp("Op" + std::to_string(1000 + number));
  return ops;
}

const std::vector<std::string> kWritingCommands{
    "update --history out.txt", "export ops.pbtxt -o out.txt",
    "diff tf:1.1 ops.pbtxt --fail-on never --format json -o out.txt"};

}  // namespace

TEST_CASE("a full disk or a read-only folder leaves the old file and nothing else") {
  const TempFolder folder;
  folder.Write("ops.pbtxt", ManyOps(50));
  const std::string out = folder.Write("out.txt", ManyOps(1));
  // Root ignores modes until it gives up that capability.
  const std::string as_user = ::geteuid() == 0 ? "setpriv --bounding-set=-dac_override " : "";
  for (const std::string& command : kWritingCommands) {
    for (const std::string& fault : {std::string("ulimit -f 2; "), "chmod 555 .; " + as_user}) {
      INFO(fault << command);
      const ProcessResult result = RunScript(fmt::format("{}\"$0\" {}", fault, command), folder);
      ::chmod(folder.path().c_str(), S_IRWXU);
      CHECK(result.status == 2);
      CHECK_CONTAINS(result.errors, "cannot write out.txt: ");
      CHECK(ReadFile(out) == ManyOps(1));
      CHECK(NamesIn(folder) == std::set<std::string>{"ops.pbtxt", "out.txt"});
    }
  }
}

TEST_CASE("writing keeps the file's mode and follows a symlink") {
  for (const std::string& command : kWritingCommands) {
    INFO(command);
    const TempFolder folder;
    folder.Write("ops.pbtxt", ManyOps(2));
    const std::string real = folder.Write("store/real.txt", ManyOps(1));
    REQUIRE(RunScript("chmod 640 store/real.txt; ln -s store/real.txt out.txt; \"$0\" " + command,
                      folder)
                .status == 0);
    CHECK(std::filesystem::is_symlink(folder.path() + "/out.txt"));
    CHECK_CONTAINS(ReadFile(real), "Op1001");
    CHECK(std::filesystem::status(real).permissions() == std::filesystem::perms(0640));
  }
}

TEST_CASE("a kill at any moment leaves the old history or the new one") {
  const TempFolder folder;
  const std::string before = ManyOps(1);
  const std::string after = ManyOps(300);
  folder.Write("ops.pbtxt", after);
  // Each round waits longer, until one lets the program finish.
  for (auto delay = std::chrono::microseconds(500);; delay += delay / 8) {
    const std::string history = folder.Write("ops_history.v1.pbtxt", before);
    Subprocess update(
        {.arguments = {SiblingProgram("opcompat"), "update"}, .folder = folder.path()});
    const int status = update.Wait(std::chrono::steady_clock::now() + delay);
    const std::string left = ReadFile(history);
    REQUIRE((left == after || (status == -SIGKILL && left == before)));
    if (status == 0) break;
  }
}

TEST_CASE("a history folder that was caught half-updated is valid and the next run finishes it") {
  const TempFolder folder;
  folder.Write("ops.pbtxt", ManyOps(400));
  const ProcessResult killed = RunScript(
      "mkdir ops_history_v1; \"$0\" update & until [ -e ops_history_v1/Op1002.pbtxt ]; do :; done; "
      "kill -9 $!; wait",
      folder);
  REQUIRE(killed.status == 0);
  CHECK(RunOpcompat({"check"}, folder.path()).status == 0);
  CHECK(RunOpcompat({"update"}, folder.path()).status == 0);
  CHECK((RunOpcompat({"export", "ops_history_v1"}, folder.path()).output == ManyOps(400)));
}

TEST_CASE("updates at once lose nothing") {
  const TempFolder folder;
  folder.Write("history.pbtxt", ManyOps(100) + SampleOp("Z"));
  // Each deprecates Z at a version of its own, so each may follow any other.
  for (int run = 1; run <= 6; ++run) {
    folder.Write(std::to_string(run) + ".pbtxt",
                 ManyOps(100) + SampleOp("Z", "DT_HALF, DT_FLOAT",
                                         "deprecation { version: " + std::to_string(run) + " }"));
  }
  RunScript(
      "for n in 1 2 3 4 5 6; do \"$0\" update --ops $n.pbtxt --history history.pbtxt & done; wait",
      folder);
  const std::string history = ReadFile(folder.path() + "/history.pbtxt");
  for (int run = 1; run <= 6; ++run)
    CHECK(history.find("version: " + std::to_string(run)) != std::string::npos);
}

TEST_CASE("a closed pipe is quiet and a failed write is exit 2") {
  const TempFolder folder;
  const ProcessResult piped =
      RunScript("\"$0\" export tf:2.19 | head -1; exit ${PIPESTATUS[0]}", folder);
  CHECK(piped.status == 0);
  CHECK(piped.errors.empty());
  for (const std::string command :
       {"export tf:2.19", "diff tf:2.18 tf:2.19", "explain", "--help"}) {
    const ProcessResult full = RunScript("\"$0\" " + command + " >/dev/full", folder);
    CHECK(full.status == 2);
    CHECK_CONTAINS(full.errors, "cannot write to standard output: No space left");
  }
}

TEST_CASE("a missing git or compiler is named") {
  const TempFolder folder;
  folder.Write("ops.cc", "REGISTER_OP(\"A\");\n");
  CHECK_CONTAINS(RunScript("PATH=/nowhere \"$0\" export HEAD:ops.pbtxt", folder).errors,
                 "cannot run git: it is not installed");
  CHECK_CONTAINS(RunScript("CXX=no-such-compiler \"$0\" export ops.cc", folder).errors,
                 "no-such-compiler");
}

TEST_CASE("no child or temporary file outlives an interrupt") {
  const TempFolder folder;
  folder.Write("ops.cc", "REGISTER_OP(\"A\");\n");
  folder.Write(
      "slow-compiler",
      "#!/bin/sh\nsleep 600 &\necho $! >\"$MARK.new\"; mv \"$MARK.new\" \"$MARK\"\nwait\n");
  for (const std::string signal : {"INT", "TERM", "HUP"}) {
    // Without job control a background command would ignore SIGINT.
    const ProcessResult result = RunScript(
        "set -m; chmod +x slow-compiler; rm -f pid; mkdir -p tmp\n"
        "MARK=$PWD/pid TMPDIR=$PWD/tmp CXX=$PWD/slow-compiler \"$0\" export ops.cc & program=$!\n"
        "until [ -e pid ]; do sleep 0.01; done; kill -" +
            signal +
            " $program; wait $program; kill -l $?\n"
            "while grep -qs '^State:.[^Z]' /proc/$(cat pid)/status; do sleep 0.01; done; ls -A tmp",
        folder);
    CHECK(result.output == signal + "\n");
  }
}

}  // namespace opcompat
