// The files that scripts/package has made in $OPCOMPAT_TEST_PACKAGES.

#include <cstdlib>

#include "base/text.h"
#include "support/catch.h"
#include "support/program.h"
#include "support/real_runtime.h"

#define SKIP_WITHOUT_PACKAGES()                                 \
  SKIP_UNLESS(std::getenv("OPCOMPAT_TEST_PACKAGES") != nullptr, \
              "OPCOMPAT_TEST_PACKAGES does not name build/packages")

namespace opcompat {
namespace {

class UnpackedTarball : public TestRepository {
 public:
  UnpackedTarball() {
    Shell(
        "ln -s \"$OPCOMPAT_TEST_PACKAGES\" packages; tar -xzf packages/*.tar.gz; mv opcompat-* "
        "tree");
  }
};

}  // namespace

TEST_CASE("the tarball needs no library but an old glibc, and has the notices") {
  SKIP_WITHOUT_PACKAGES();
  const UnpackedTarball folder;
  CHECK(Split(folder.Shell("cd packages; sha256sum --check SHA256SUMS"), '\n').size() == 3);
  CHECK_LACKS(folder.Shell("readelf --dynamic tree/bin/opcompat"), "NEEDED");
  const std::string worker = folder.Shell("readelf --dynamic tree/bin/opcompat-worker");
  for (const char* part : {"libstdc++", "libgcc", "RPATH", "RUNPATH"}) CHECK_LACKS(worker, part);
  CHECK(folder.Shell("{ echo GLIBC_2.17; readelf --version-info tree/bin/opcompat-worker; } | "
                     "grep -o 'GLIBC_[0-9.]*' | sort -V | tail -1") == "GLIBC_2.17\n");
  CHECK_CONTAINS(folder.Shell("cat tree/share/doc/opcompat/licenses/libprotobuf-dev.txt"),
                 "Google");
  CHECK_CONTAINS(folder.Shell("tree/bin/opcompat diff tf:2.18 tf:2.19"), "tf:2.19.1");
}

TEST_CASE("the tarball runs in a root that has nothing else") {
  SKIP_WITHOUT_PACKAGES();
  SKIP_UNLESS(RunShell("chroot / true", "").status == 0, "this user cannot run chroot");
  CHECK_CONTAINS(UnpackedTarball().Shell("chroot tree /bin/opcompat diff tf:2.18 tf:2.19"),
                 "tf:2.19.1");
}

TEST_CASE("the Debian package has the tarball's files") {
  SKIP_WITHOUT_PACKAGES();
  CHECK(UnpackedTarball()
            .Shell("dpkg-deb --extract packages/*.deb root; diff -r root/usr tree")
            .empty());
}

TEST_CASE("the wheel gives the command and the module, with the tarball's files") {
  SKIP_WITHOUT_PACKAGES();
  const UnpackedTarball folder;
  folder.Shell(
      "python3 -m venv env; env/bin/pip install --no-index --no-compile packages/*manylinux*.whl\n"
      "diff -r tree/share env/share; cmp tree/bin/opcompat-worker env/bin/opcompat-worker");
  CHECK_CONTAINS(folder.Shell("env/bin/opcompat check env/share/opcompat"), "0 errors");
  CHECK_CONTAINS(folder.Expect(1, "env/bin/python -m opcompat diff tf:2.19 tf:2.4"),
                 "[op-removed]");
  if (RealRuntime().empty()) return;
  folder.Shell(
      "cd env/lib/*/site-packages; mkdir tensorflow; touch tensorflow/__init__.py\n"
      "ln -s \"$OPCOMPAT_TEST_RUNTIME\" tensorflow/libtensorflow_cc.so.2");
  for (const std::string program : {"env/bin/opcompat", "env/bin/python -m opcompat"}) {
    CHECK_CONTAINS(folder.Shell(program + " verify --runtime installed --op Neg --dtype float"),
                   "TensorFlow 2.19.1");
  }
}

}  // namespace opcompat
