#include <cstdlib>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "base/file.h"
#include "base/installation.h"
#include "registry/op_def.h"
#include "support/program.h"
#include "support/real_runtime.h"

namespace opcompat {
namespace {

// A repository with a library in it, which leaves a mark if it is ever loaded.
class RepositoryWithLibrary : public TestRepository {
 public:
  RepositoryWithLibrary() {
    Write("ops/tf.so", ReadFile(SiblingProgram("fake_tensorflow.so")));
    Write("ops/ops.pbtxt", "op { name: 'Echo' }\n");
    Write("ops/ops_history.v1.pbtxt", "op { name: 'Echo' }\n");
    CommitAll("Start");
    ::setenv("FAKE_TENSORFLOW_MARKER", Marker().c_str(), 1);
  }
  ~RepositoryWithLibrary() { ::unsetenv("FAKE_TENSORFLOW_MARKER"); }

  ProcessResult Run(std::vector<std::string> arguments) const {
    return RunOpcompat(std::move(arguments), path());
  }
  bool WasLoaded() const { return std::filesystem::exists(Marker()); }

 private:
  std::string Marker() const { return path() + "/loaded"; }
};

TEST_CASE("a library on the command line is a source, without its internal ops") {
  const RepositoryWithLibrary project;
  CHECK(project.Run({"export", "ops/tf.so"}).output == "op {\n  name: \"Echo\"\n}\n");
  CHECK(project.WasLoaded());
  CHECK(project.Run({"check", "ops", "--ops=ops/tf.so"}).status == 0);
  CHECK(project.Run({"check", "ops", "--ops", "ops/tf.so", "--base", "main"}).status == 0);
  CHECK_CONTAINS(project.Run({"coverage", "--ops", "ops/tf.so"}).output, "(1 kernel)");

  project.Write("more.so", "More");
  const nlohmann::json stale =
      RunForJson({"diff", "ops/ops.pbtxt", "ops/tf.so", "--load", "more.so"}, project.path());
  CHECK(FindingKeys(stale) == std::set<std::string>{"info op-added More"});
}

TEST_CASE("custom ops with no library to load into are refused") {
  const RepositoryWithLibrary project;
  const ProcessResult result = project.Run({"export", "ops/ops.pbtxt", "--load", "ops/tf.so"});
  CHECK(result.status == 2);
  CHECK_CONTAINS(result.errors, "the command line names none");
  CHECK_FALSE(project.WasLoaded());
}

TEST_CASE("a library is never loaded from the config, a folder, a link, a revision or a patch") {
  const RepositoryWithLibrary project;
  project.Write("history/Echo.pbtxt", "op { name: 'Echo' }\n");
  project.Write("history/tf.so", ReadFile(SiblingProgram("fake_tensorflow.so")));
  CHECK(project.Run({"export", "history"}).status == 0);
  CHECK(project.Run({"check", "ops", "--base", "main"}).status == 0);

  const ProcessResult revision = project.Run({"export", "main:ops/tf.so"});
  CHECK(revision.status == 2);
  CHECK_CONTAINS(revision.errors, "must be a file on disk that the command line names");

  project.Write("change.patch",
                "--- a/ops/ops.pbtxt\n+++ b/ops/ops.pbtxt\n@@ -1 +1,2 @@\n op { name: 'Echo' "
                "}\n+op { name: 'New' }\n"
                "--- /dev/null\n+++ b/ops/new.so\n@@ -0,0 +1 @@\n+text\n");
  CHECK(project.Run({"check", "ops", "--patch", "change.patch"}).status == 0);

  std::filesystem::create_symlink("ops/tf.so", project.path() + "/ops.pbtxt");
  CHECK(project.Run({"export", "ops.pbtxt"}).status == 2);

  for (const char* config : {"ops = 'ops/tf.so'", "history = 'ops/tf.so'", "load = ['ops/tf.so']",
                             "runtime = 'ops/tf.so'"}) {
    project.Write("opcompat.toml", config);
    CHECK(project.Run({"check"}).status == 2);
    CHECK(project.Run({"verify", "--op", "Echo"}).status == 2);
  }
  CHECK_FALSE(project.WasLoaded());
}

TEST_CASE("TensorFlow's library has the ops of its release") {
  SKIP_WITHOUT_RUNTIME();
  SKIP_WITHOUT_SHARED();
  const std::string release =
      RunProcess(
          {.arguments = {"tar", "xOf", SharedPath("releases/ops.tar.xz"), "ops/2.19.1.pbtxt"}})
          .output;
  const Registry expected = ParseRegistry(release);
  const Registry found = ParseRegistry(RunOpcompat({"export", RealRuntime(), "--no-prose"}).output);
  CHECK(std::ranges::includes(expected.Names(), found.Names()));
  std::vector<std::string> different;
  for (const OpEntry& op : expected.ops()) {
    const OpEntry* own = found.Find(op.name());
    if (own == nullptr || !SameSignature(*own->def, *op.def)) different.push_back(op.name());
  }
  CHECK(different == std::vector<std::string>{"AudioMicrofrontend"});
}

}  // namespace
}  // namespace opcompat
