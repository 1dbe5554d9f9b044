#include "release/release_file.h"

#include "base/limits.h"
#include "proto/release.pb.h"
#include "release/catalog.h"
#include "support/catch.h"

namespace opcompat {
namespace {

pb::ReleaseRecord SmallRecord() {
  pb::ReleaseRecord record;
  record.mutable_facts()->set_version("2.22.0-dev20270101");
  record.mutable_facts()->set_graph_def_version(2500);
  *record.add_op() = ParseOp(R"(name: "Zero" output_arg { name: "y" type: DT_FLOAT })");
  return record;
}

std::string ErrorOfFile(const std::string& bytes) {
  return ErrorOf([&] { ParseReleaseFile(bytes, "a.release"); });
}

}  // namespace

TEST_CASE("a release file gives back its record, and leaves unmeasured behaviour unknown") {
  Catalog catalog;
  const Release& release = *catalog.AddFile(ReleaseFileBytes(SmallRecord()), "a.release").release;
  CHECK(release.number == VersionNumber{2, 22, 0});
  CHECK(release.graph_def_version == 2500);
  CHECK(release.FindOp("Zero") != nullptr);
  CHECK(release.FindOp("Add") == nullptr);
  CHECK(release.behaviour.has_xla.Is(true) == Support::kUnknown);
  CHECK(release.HasKernel(Device::kCpu, "Zero") == Support::kUnknown);
}

TEST_CASE("a release file that is cut off anywhere says so") {
  const std::string bytes = ReleaseFileBytes(SmallRecord());
  CHECK(ErrorOfFile("") == "a.release: empty; capture it again");
  for (std::size_t size = 1; size < bytes.size(); ++size)
    CHECK_CONTAINS(ErrorOfFile(bytes.substr(0, size)), "a.release: cut off");
}

TEST_CASE("a release file with any byte changed is refused") {
  const std::string bytes = ReleaseFileBytes(SmallRecord());
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    std::string damaged = bytes;
    damaged[index] ^= 0x41;
    CHECK_CONTAINS(ErrorOfFile(damaged), "a.release: ");
  }
}

TEST_CASE("a release file of a newer format or of another kind names the cause") {
  CHECK(ErrorOfFile("opcompat-release 2 what follows is unknown\n") ==
        "a.release: a newer opcompat wrote it, in format 2, and this one reads format 1; upgrade "
        "opcompat, or capture it again");
  CHECK(ErrorOfFile("op { name: 'Add' }") ==
        "a.release: not a release file; `opcompat capture` writes those");
  CHECK_CONTAINS(ErrorOfFile(ReleaseFileBytes({})), "does not hold the record of a release");
}

TEST_CASE("a field that a later opcompat adds to the record is ignored") {
  pb::ReleaseRecord record = SmallRecord();
  pb::Behaviour& behaviour = *record.mutable_facts()->mutable_behaviour();
  pb::Behaviour::GetReflection()->MutableUnknownFields(&behaviour)->AddVarint(99, 1);
  CHECK(ParseReleaseFile(ReleaseFileBytes(record), "a.release").op(0).name() == "Zero");
}

TEST_CASE("a release file past the limit is refused") {
  CHECK(ErrorOfFile(std::string(33 * kMebibyte, 'x')) ==
        "a.release: larger than the limit of 32 MiB");
}

}  // namespace opcompat
