#include "support/catch.h"
#include "support/program.h"

namespace opcompat {

TEST_CASE("text past the limit is refused without being read") {
  const TempFolder folder;
  const std::string huge = folder.Write("ops.pbtxt", "");
  std::filesystem::resize_file(huge, std::uintmax_t{64} << 30);
  const ProcessResult result = RunOpcompat({"export", "ops.pbtxt"}, folder.path());
  CHECK(result.status == 2);
  CHECK(result.errors == "opcompat: error: ops.pbtxt: larger than the limit of 256 MiB\n");
}

TEST_CASE("an endless stream is refused at the limit") {
  CHECK_CONTAINS(RunOpcompat({"export", "/dev/zero"}).errors, "larger than the limit of 256 MiB");
}

TEST_CASE("a subprocess is stopped at its limits of time and output") {
  CHECK(ErrorOf([] {
          RunProcess({.arguments = {"sleep", "600"}}, "", std::chrono::seconds(1));
        }) == "sleep ran past the limit of 1 seconds");
  CHECK(ErrorOf([] { RunProcess({.arguments = {"yes"}}, "", kMaxSubprocessTime, kMebibyte); }) ==
        "yes wrote more than the limit of 1 MiB");
}

TEST_CASE("the preprocessor runs under a limit on memory, with nothing else on the PATH") {
  const TempFolder folder;
  folder.Write("ops.cc", "REGISTER_OP(\"A\");\n");
  folder.Write("bin/c++", "#!/bin/sh\necho \"limits $(ulimit -Hv) $(ulimit -Hc)\" >&2\n");
  CHECK_CONTAINS(
      RunShell("chmod +x bin/c++; program=$(command -v opcompat); CXX= PATH=$PWD/bin $program "
               "export ops.cc",
               folder.path())
          .output,
      "limits 1048576 0");
}

}  // namespace opcompat
