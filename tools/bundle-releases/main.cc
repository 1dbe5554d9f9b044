// bundle-releases FOLDER OUT: packs FOLDER/releases.tsv, FOLDER/ops/VERSION.pbtxt and
// FOLDER/kernels/VERSION.pbtxt into the ReleaseBundle OUT, without prose.

#include <cstdio>
#include <map>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "base/tsv.h"
#include "pbtxt/text_writer.h"
#include "proto/releases.pb.h"
#include "registry/op_def.h"
#include "registry/successor.h"
#include "source/sources.h"

namespace opcompat {
namespace {

// Stores each distinct message once.
class Pool {
 public:
  explicit Pool(google::protobuf::RepeatedPtrField<std::string>& stored) : stored_(stored) {}

  int PositionOf(const google::protobuf::Message& message) {
    const auto [slot, is_new] = positions_.try_emplace(ToBinary(message), stored_.size());
    if (is_new) *stored_.Add() = slot->first;
    return slot->second;
  }

 private:
  google::protobuf::RepeatedPtrField<std::string>& stored_;
  std::map<std::string, int> positions_;
};

pb::ReleaseBundle::Release ParseReleaseRow(const TsvRow& row) {
  pb::ReleaseBundle::Release release;
  release.set_version(row.at("version"));
  release.set_graph_def_version(std::stoi(row.at("graph_def_version")));
  release.set_min_consumer(std::stoi(row.at("min_consumer")));
  release.set_min_producer(std::stoi(row.at("min_producer")));
  release.set_ignores_unknown_attrs(row.at("unknown_attr") == "ignored");
  return release;
}

pb::ReleaseBundle Pack(const std::string& folder) {
  const std::vector<TsvRow> rows =
      ReadTsv(folder + "/releases.tsv",
              {"version", "graph_def_version", "min_consumer", "min_producer", "unknown_attr"});
  Sources sources;
  pb::ReleaseBundle bundle;
  Pool ops(*bundle.mutable_op());
  Pool kernels(*bundle.mutable_kernel());
  for (const TsvRow& row : rows) {
    auto& release = *bundle.add_release() = ParseReleaseRow(row);
    const Registry registry =
        sources.LoadRegistry(fmt::format("{}/ops/{}.pbtxt", folder, release.version()));
    for (const OpEntry& op : registry.ops()) {
      release.add_op(ops.PositionOf(WithoutDocs(*op.def)));
      if (const OpEntry* successor = FindNamedSuccessor(op, registry)) {
        (*release.mutable_successor())[op.name()] = successor->name();
      }
    }
    const std::string kernels_path = fmt::format("{}/kernels/{}.pbtxt", folder, release.version());
    if (!Disk().Has(kernels_path)) continue;
    const pb::KernelList list = sources.LoadKernels(kernels_path);
    for (const pb::KernelDef& kernel : list.kernel())
      release.add_kernel(kernels.PositionOf(kernel));
  }
  return bundle;
}

}  // namespace
}  // namespace opcompat

int main(int argc, char** argv) try {
  if (argc != 3) throw opcompat::Error("usage: bundle-releases FOLDER OUT");
  opcompat::WriteFileAtomically(argv[2], opcompat::ToBinary(opcompat::Pack(argv[1])));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
