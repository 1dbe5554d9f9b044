// The word `installed`.

#include <cstdlib>

#include "base/text.h"
#include "support/catch.h"
#include "support/program.h"
#include "support/real_runtime.h"

namespace opcompat {
namespace {

// A folder in which `installed` is a package that has no code, and with a cache of its own.
class EmptyPackage : public TestRepository {
 public:
  EmptyPackage() { Write("site/tensorflow/__init__.py", "raise SystemExit('it was imported')"); }

  std::string Run(int status, const std::string& script) const {
    return Expect(status, "export PYTHONPATH=$PWD/site XDG_CACHE_HOME=$PWD/cache; " + script);
  }
};

}  // namespace

TEST_CASE("installed is never a file or a package of the working folder") {
  const TestRepository project;
  project.Write("installed", "");
  project.Write("tensorflow/__init__.py", "");
  project.Write("graph.pbtxt", "node { name: 'n' op: 'NoOp' }");
  project.Shell("python3 -m venv --without-pip bare");
  for (const std::string command : {"verify --runtime installed", "capture installed -o a.release",
                                    "model graph.pbtxt --against installed"}) {
    CHECK_CONTAINS(
        project.Expect(2, "PYTHONPATH= OPCOMPAT_PYTHON=bare/bin/python opcompat " + command),
        "there is none in bare/bin/python");
  }
}

TEST_CASE("a package with no library of its own cannot be a runtime") {
  CHECK_CONTAINS(EmptyPackage().Run(2, "opcompat verify --runtime installed"),
                 "site/tensorflow has no libtensorflow_cc.so");
}

TEST_CASE("verify runs the library of the installed package") {
  SKIP_WITHOUT_RUNTIME();
  const EmptyPackage package;
  std::filesystem::create_symlink(RealRuntime(),
                                  package.path() + "/site/tensorflow/libtensorflow_cc.so.2");
  CHECK_CONTAINS(package.Run(0, "opcompat verify --runtime installed --op Neg --dtype float"),
                 "TensorFlow 2.19.1");
}

TEST_CASE("a model is judged against the installed package, which is captured once") {
  const char* environments = std::getenv("OPCOMPAT_TEST_PYTHONS");
  SKIP_UNLESS(environments != nullptr, "OPCOMPAT_TEST_PYTHONS names no environment");
  const TestRepository folder;
  folder.Write("known.pbtxt", "node { name: 'n' op: 'NoOp' }");
  folder.Write("unknown.pbtxt", "node { name: 'n' op: 'NoSuchOp' }");
  const std::string start = fmt::format("export XDG_CACHE_HOME=$PWD/cache PATH={}/bin:$PATH; ",
                                        ShellQuote(Split(environments, ':').front()));
  CHECK_CONTAINS(folder.Shell(start + "opcompat model known.pbtxt --against installed"),
                 "'installed' is TensorFlow ");
  const std::string cached = folder.Shell("ls -i cache/opcompat");
  CHECK_CONTAINS(folder.Expect(1, start + "opcompat model unknown.pbtxt --against installed"),
                 "NoSuchOp");
  folder.Shell(start + "opcompat convert known.pbtxt --to installed --dry-run");
  CHECK(folder.Shell("ls -i cache/opcompat") == cached);
}

}  // namespace opcompat
