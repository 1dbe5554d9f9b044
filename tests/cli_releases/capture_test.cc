#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/text.h"
#include "proto/release.pb.h"
#include "release/release_file.h"
#include "support/catch.h"
#include "support/program.h"
#include "support/real_runtime.h"

namespace opcompat {
namespace {

// Returns the path of the file that it wrote.
std::string CaptureInto(const TempFolder& folder, const std::string& target) {
  const ProcessResult result = RunOpcompat({"capture", target, "-o", "x.release"}, folder.path());
  INFO(result.errors);
  REQUIRE(result.status == 0);
  return folder.path() + "/x.release";
}

pb::ReleaseRecord BundledInput(const TempFolder& folder, const std::string& version) {
  const std::string name = version + ".release";
  const ProcessResult result = RunProcess(
      {{"tar", "-xf", SourcePath("data/inputs/measured.tar.xz"), "-C", folder.path(), name}});
  REQUIRE(result.status == 0);
  return ParseReleaseFile(ReadFile(folder.path() + "/" + name), name);
}

std::vector<std::string> ModelsToCompare() {
  std::vector<std::string> models;
  for (const std::string& folder : {SourcePath("examples/models"), SharedPath("models/probes"),
                                    SharedPath("models/real"), SharedPath("models/runnable")}) {
    if (!std::filesystem::exists(folder)) continue;
    for (const auto& file : std::filesystem::directory_iterator(folder))
      models.push_back(file.path());
  }
  return models;
}

void CheckSameVerdicts(const std::string& file, const std::string& version) {
  for (const std::string& model : ModelsToCompare()) {
    INFO(model);
    const auto status = [&](const std::string& target) {
      return RunOpcompat({"model", model, "--against", target, "--device", "cpu"}).status;
    };
    CHECK(status(file) == status("tf:" + version));
  }
}

std::string ErrorOfCapture(const std::string& script) {
  const ProcessResult result = RunShell(script, TempFolder().path());
  CHECK(result.status == 2);
  return result.output;
}

}  // namespace

TEST_CASE("the capture of a real Python package is the bundled release") {
  const char* environments = std::getenv("OPCOMPAT_TEST_PYTHONS");
  SKIP_UNLESS(environments != nullptr, "OPCOMPAT_TEST_PYTHONS names no environment");
  for (const std::string_view environment : Split(environments, ':')) {
    INFO(environment);
    const TempFolder folder;
    const std::string file = CaptureInto(folder, std::string(environment));
    const pb::ReleaseRecord captured = ParseReleaseFile(ReadFile(file), file);
    const std::string& version = captured.facts().version();
    const pb::ReleaseRecord bundled = BundledInput(folder, version);
    CHECK(captured.facts().DebugString() == bundled.facts().DebugString());
    CHECK((ReleaseFileBytes(captured) == ReleaseFileBytes(bundled)));
    CheckSameVerdicts(file, version);
  }
}

TEST_CASE("the capture of a real library is the bundled release without its Python package") {
  SKIP_WITHOUT_RUNTIME();
  const TempFolder folder;
  std::filesystem::create_symlink(RealRuntime(), folder.path() + "/link.so");
  const std::string file = CaptureInto(folder, "link.so");
  pb::Behaviour expected = BundledInput(folder, "2.19.1").facts().behaviour();
  expected.clear_saved_objects();
  const pb::ReleaseFacts facts = ParseReleaseFile(ReadFile(file), file).facts();
  CHECK(facts.behaviour().DebugString() == expected.DebugString());
  CHECK(facts.graph_def_version() == 2129);
  for (const std::string& after : {file, RealRuntime()}) {
    const nlohmann::json diff = RunForJson({"diff", SourcePath("data/ops.pbtxt"), after});
    CHECK(diff["findings"].empty());
    CHECK_CONTAINS(diff["notes"].dump(), "AudioMicrofrontend, which only the Python package loads");
  }
  CheckSameVerdicts(file, "2.19.1");
}

TEST_CASE("a source tree is captured from a folder or a revision, and says what it borrows") {
  const TestRepository repository;
  repository.Write("tensorflow/core/public/version.h",
                   "#define TF_MAJOR_VERSION 2\r\n#define TF_MINOR_VERSION\t3\r\n"
                   "#define TF_PATCH_VERSION 4\r\n#define TF_GRAPH_DEF_VERSION_MIN_PRODUCER 0\r\n"
                   "#define TF_GRAPH_DEF_VERSION_MIN_CONSUMER 0\r\n"
                   "#define TF_GRAPH_DEF_VERSION 440  // Updated daily\r\n");
  repository.Write("tensorflow/core/ops/ops.cc", R"(
    REGISTER_OP("Zero").Output("y: float");
    REGISTER_OP("Number").Attr("T: numbertype");)");
  repository.Write("tensorflow/c/kernels/ops/bitcast.cc",
                   R"(TF_NewOpDefinitionBuilder("Bitcast");)");
  repository.CommitAll("Add an op");
  const std::string summary = repository.Shell("opcompat capture HEAD: -o a.release");
  CHECK_CONTAINS(summary, "Wrote TensorFlow 2.3.4 to a.release.");
  CHECK_CONTAINS(summary, "not measured, but copied from tf:2.4.3");
  CHECK_CONTAINS(summary, "version 440");
  CHECK_CONTAINS(repository.Shell("opcompat show Bitcast --ops a.release"), "it is assumed to be");
  // The type classes are those of the tree's version, and numbertype gained qint16 later.
  CHECK_LACKS(repository.Shell("opcompat export a.release | grep -A99 Number"), "DT_QINT16");
  repository.Shell("opcompat capture . -o b.release; cmp a.release b.release");
  CHECK_CONTAINS(repository.Shell("opcompat show Zero --ops a.release"),
                 "a.release was read from source code, and its behaviour is that of tf:2.4.3.");
  repository.Write("m.pbtxt", R"(node { name: "z" op: "Zero" attr { key: "k" value { i: 1 } } })");
  CHECK_CONTAINS(repository.Expect(1, "opcompat model m.pbtxt --against a.release"), "'k'");
}

TEST_CASE("capture says why a target is of no use, and writes nothing") {
  CHECK_CONTAINS(ErrorOfCapture("opcompat capture ./absent -o a.release"), "No such file");
  CHECK_CONTAINS(ErrorOfCapture("mkdir env; opcompat capture env -o a.release"),
                 "not a Python interpreter, an environment with bin/python");
  CHECK_CONTAINS(ErrorOfCapture("opcompat capture true -o a.release"),
                 "may not be a Python interpreter");
  CHECK_CONTAINS(ErrorOfCapture("opcompat capture tf:2.19 -o a.release"), "is bundled");
  CHECK_CONTAINS(ErrorOfCapture("opcompat capture python3 -o a.pb"), "write to a.pb.release");
  const TempFolder folder;
  folder.Write("tensorflow.py", "raise ImportError('a library is missing')");
  const ProcessResult broken =
      RunShell("PYTHONPATH=. opcompat capture python3 -o a.release", folder.path());
  CHECK(broken.output ==
        "opcompat: error: cannot capture python3: ImportError: a library is missing\n");
  CHECK_FALSE(std::filesystem::exists(folder.path() + "/a.release"));
}

TEST_CASE("capture runs nothing from a git revision or in place of a Python on PATH") {
  const TestRepository repository;
  repository.Write("env/bin/python", "#!/bin/sh\ntouch ran\n");
  repository.Shell("chmod +x env/bin/python; cp env/bin/python python3.99");
  repository.CommitAll("Add an environment");
  for (const std::string target : {"HEAD:env", "HEAD:env/bin/python", "python3.99"})
    repository.Expect(2, "opcompat capture " + target + " -o a.release");
  CHECK_FALSE(std::filesystem::exists(repository.path() + "/ran"));
}

}  // namespace opcompat
