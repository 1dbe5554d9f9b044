// bundle-releases FOLDER OUT: packs the unpacked files of data/inputs, which are in FOLDER, into
// the ReleaseBundle OUT. data/README.md describes them.
// bundle-releases --version-of FILE: prints the version of a release file that can be bundled.

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <vector>

#include "base/error.h"
#include "base/file.h"
#include "dated_release.h"
#include "pbtxt/text_reader.h"
#include "pbtxt/text_writer.h"
#include "registry/kernel_index.h"
#include "release/bundle.h"
#include "release/release_file.h"
#include "release/version.h"

namespace opcompat {
namespace {

void SortOldestFirst(std::vector<pb::ReleaseRecord>& records) {
  std::ranges::sort(records, {}, [](const pb::ReleaseRecord& record) {
    return ParseVersion(record.facts().version());
  });
}

// The list has all the kernels that the release's GPU build can select on a GPU.
void ReplaceGpuKernels(const std::string& path, pb::ReleaseRecord& record) {
  pb::KernelList kernels;
  ParseText(ReadFile(path), path, kernels);
  for (const pb::KernelDef& kernel : record.kernel()) {
    if (kernel.device_type() != "GPU" && kernel.device_type() != kDefaultDevice)
      *kernels.add_kernel() = kernel;
  }
  record.mutable_kernel()->Swap(kernels.mutable_kernel());
  record.mutable_facts()->set_is_gpu_build(true);
}

// Only a Python package shows all that a bundled release must know.
pb::ReleaseRecord ReadMeasuredRelease(const std::string& path) {
  pb::ReleaseRecord record = ParseReleaseFile(ReadFile(path), path);
  const std::string& version = record.facts().version();
  if (record.facts().origin() != pb::ReleaseFacts::PYTHON)
    throw Error("only the capture of a Python package can be bundled");
  if (version != VersionText(ParseVersion(version).value()))
    throw Error("{} is not the version of a final release", version);
  return record;
}

std::vector<pb::ReleaseRecord> ReadMeasured(const std::string& folder) {
  std::vector<pb::ReleaseRecord> measured;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    if (!IsReleasePath(file.path().native())) continue;
    pb::ReleaseRecord& record = measured.emplace_back(ReadMeasuredRelease(file.path()));
    const std::string gpu =
        fmt::format("{}/gpu-kernels-{}.pbtxt", folder, record.facts().version());
    if (std::filesystem::exists(gpu)) ReplaceGpuKernels(gpu, record);
  }
  SortOldestFirst(measured);
  return measured;
}

pb::ReleaseBundle PackFolder(const std::string& folder) {
  const std::vector<pb::ReleaseRecord> measured = ReadMeasured(folder);
  const DateTables tables{ReadTsv(folder + "/dates.tsv", {"release", "op", "change", "detail"}),
                          ReadTsv(folder + "/undated.tsv", {"op", "first", "last", "part"})};
  std::vector<pb::ReleaseRecord> records = measured;
  for (const TsvRow& row : ReadTsv(folder + "/dated.tsv", {"version", "graph_def_version",
                                                           "unknown_attr", "assumed_unchanged"})) {
    const auto is_same_release = [&](const pb::ReleaseRecord& record) {
      return IsSameMinorVersion(ParseVersion(record.facts().version()).value(),
                                ParseVersion(row.at("version")).value());
    };
    if (std::ranges::none_of(measured, is_same_release))
      records.push_back(DeriveRelease(row, tables, measured));
  }
  SortOldestFirst(records);
  return PackReleases(records);
}

}  // namespace
}  // namespace opcompat

int main(int argc, char** argv) try {
  if (argc != 3) throw opcompat::Error("usage: bundle-releases FOLDER OUT | --version-of FILE");
  if (std::string_view(argv[1]) == "--version-of") {
    std::puts(opcompat::ReadMeasuredRelease(argv[2]).facts().version().c_str());
  } else {
    opcompat::WriteFileAtomically(argv[2], opcompat::ToBinary(opcompat::PackFolder(argv[1])));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
