#include "convert/plan/records.h"

#include <algorithm>

#include "graph/file/wire.h"

namespace opcompat {

void UpdateOwnOps(const Graph& graph, const OpsInUse& in_use, const Target& target,
                  FileEdits& edits) {
  if (graph.own_ops.ops().empty()) return;
  pb::OpList list;
  for (const auto& used : in_use) {
    const OpEntry *own = graph.own_ops.Find(used.first), *known = target.FindOp(used.first);
    const auto is_declared = [&](const std::string& attr) { return FindAttr(*known->def, attr); };
    const bool is_covered = known != nullptr && !(known->unknown && own != nullptr) &&
                            std::ranges::all_of(used.second, is_declared);
    if (const OpEntry* entry = is_covered ? known : own) *list.add_op() = WithoutDocs(*entry->def);
  }
  const auto infos = AllPayloads(graph.bytes, pb::MetaGraphDef::kMetaInfoDefFieldNumber);
  for (const std::string_view info : infos) {
    edits.Set(info, pb::MetaInfoDef::kStrippedOpListFieldNumber,
              info.data() == infos.back().data() ? list.SerializeAsString() : "");
  }
}

// min_consumer and bad_consumers stay, since they are the writer's word on what would go wrong.
void UpdateVersions(const Graph& graph, const std::vector<std::string_view>& graph_defs,
                    const Target& target, FileEdits& edits) {
  const Release* release = target.release;
  if (release == nullptr || graph.versions.producer() <= release->graph_def_version) return;
  pb::VersionDef versions = graph.versions;
  versions.set_producer(release->graph_def_version);
  for (const std::string_view graph_def : graph_defs) {
    edits.Set(graph_def, pb::GraphDef::kVersionsFieldNumber,
              graph_def.data() == graph_defs.back().data() ? versions.SerializeAsString() : "");
  }
}

}  // namespace opcompat
