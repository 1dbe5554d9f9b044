// Dated releases, named runtimes and release files as the sources of commands.

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "support/catch.h"
#include "support/program.h"

namespace opcompat {
namespace {

// A repository that has the bundle's own record of 2.9.1 as deployed.release.
class DeployedProject : public TestRepository {
 public:
  DeployedProject() {
    Shell("tar -xOf " + ShellQuote(SourcePath("data/inputs/measured.tar.xz")) +
          " 2.9.1.release >deployed.release");
  }
};

}  // namespace

TEST_CASE("a release file answers every command as its bundled release does") {
  const DeployedProject project;
  project.Shell("cmp <(opcompat export deployed.release) <(opcompat export tf:2.9)");
  const auto keys = [&](const std::string& script) {
    return FindingKeys(nlohmann::json::parse(
        RunShell("opcompat " + script + " --format json", project.path()).output));
  };
  for (const std::string& command : std::vector<std::string>{
           "diff tf:2.8 ", "check --history tf:2.10 --ops ", "coverage --kernels ",
           "coverage --device GPU --kernels ",
           "model " + ShellQuote(SourcePath("examples/models/top_k.pbtxt")) + " --against "}) {
    INFO(command);
    CHECK_FALSE(keys(command + "tf:2.9").empty());
    CHECK(keys(command + "deployed.release") == keys(command + "tf:2.9"));
  }
  CHECK_CONTAINS(project.Shell("opcompat show Cast --ops deployed.release"), "tf:1.11.0*");
  CHECK_CONTAINS(project.Shell("opcompat changelog tf:2.8 deployed.release"), "deployed.release");
}

TEST_CASE("a release file can come from a revision or from the config") {
  const DeployedProject project;
  project.CommitAll("Record the build");
  CHECK(
      RunForJson({"diff", "tf:2.9", "HEAD:deployed.release"}, project.path())["findings"].empty());
  project.Write("opcompat.toml", "ops = 'deployed.release'\nhistory = 'serving:2.9'\n");
  CHECK_CONTAINS(project.Shell("opcompat check"), "serving:2.9 is built on TensorFlow 2.9");
  CHECK_CONTAINS(project.Expect(2,
                                "head -c 999 deployed.release >cut.release; "
                                "opcompat diff tf:2.9 cut.release"),
                 "cut.release: cut off after");
}

TEST_CASE("what a dated release knows only by name is unchecked, and never missing") {
  const nlohmann::json newer = RunForJson({"diff", "tf:2.19", "tf:2.20"});
  CHECK(FindingKeys(newer).contains("info op-added DecodeWebP"));
  CHECK_CONTAINS(newer["notes"].dump(), "tf:2.20.0 is dated");

  const TestRepository project;
  project.Write("ops.pbtxt",
                R"(op { name: "DecodeWebP" input_arg { name: "x" type: DT_STRING } })");
  const std::set<std::string> keys =
      FindingKeys(RunForJson({"diff", "ops.pbtxt", "tf:2.20"}, project.path()));
  CHECK(keys.contains("warning signature-unchecked DecodeWebP"));
  CHECK(std::ranges::none_of(keys, [](const auto& key) { return key.starts_with("error"); }));
  CHECK_CONTAINS(project.Shell("opcompat show DecodeWebP --ops tf:2.20"),
                 "Only its name is known in tf:2.20.0.");
  CHECK_CONTAINS(project.Expect(2, "opcompat update --ops tf:2.20 --history history.pbtxt"),
                 "cannot record tf:2.20.0 in a history");
}

TEST_CASE("show and changelog give the release in which a change came") {
  const TestRepository empty;
  const std::string timeline = empty.Shell("opcompat show FusedBatchNormV3");
  CHECK_CONTAINS(timeline, "tf:2.2.0*");
  CHECK_CONTAINS(timeline, "* This release is dated");
  const std::string notes = empty.Shell("opcompat changelog tf:2.1 tf:2.2");
  CHECK_CONTAINS(notes, "exponential_avg_factor");
  CHECK_CONTAINS(notes, "tf:2.1.0 and tf:2.2.0 are dated");
}

TEST_CASE("model names the dated release that first takes an attr") {
  SKIP_WITHOUT_SHARED();
  const TestRepository empty;
  const std::string command = "opcompat model " + ShellQuote(SharedPath("models/faulty/"));
  CHECK_CONTAINS(empty.Expect(1, command + "cast-truncate.pbtxt --against tf:1.10"), "1.11");
  const std::string report = empty.Expect(1, command + "batch-norm-factor.pbtxt --against tf:2.0");
  CHECK_CONTAINS(report, "2.2");
  CHECK_CONTAINS(report, "dated");
}

TEST_CASE("coverage says where a release's kernels come from") {
  const auto notes = [](const std::string& release, const std::string& device) {
    return RunForJson({"coverage", "--kernels", release, "--device", device})["notes"].dump();
  };
  CHECK_CONTAINS(notes("tf:2.19", "GPU"), "come from the GPU build of tf:2.14.0");
  CHECK_LACKS(notes("tf:2.14", "GPU"), "come from");
  CHECK_CONTAINS(notes("tf:2.1", "CPU"), "come from tf:1.14.0 and tf:2.4.3, where they agree");
  CHECK_CONTAINS(RunOpcompat({"coverage", "--kernels", "tf:2.20"}).errors,
                 "tf:2.20.0 does not report its kernels");
}

TEST_CASE("a runtime's name is not taken for a git revision") {
  const TestRepository repository;
  for (const std::string& folder : {repository.path(), std::string("/")}) {
    const ProcessResult result = RunOpcompat({"diff", "triton:2.3", "tf:2.19"}, folder);
    CHECK(result.status == 2);
    CHECK_CONTAINS(result.errors, "there is no runtime called 'triton'; the known ones are");
  }
  // A branch may still have the name of a runtime.
  repository.Write("ops.pbtxt", R"(op { name: "A" })");
  repository.CommitAll("Add an op");
  repository.Shell("git branch serving; opcompat diff serving:ops.pbtxt ops.pbtxt");
}

TEST_CASE("a server has not removed an op that only the Python package loads") {
  const nlohmann::json diff = RunForJson({"diff", "tf:2.8", "serving:2.8"});
  CHECK(diff["findings"].empty());
  CHECK_CONTAINS(diff["notes"].dump(), "serving:2.8 lacks AudioMicrofrontend");
}

}  // namespace opcompat
