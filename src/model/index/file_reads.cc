#include "model/index/file_reads.h"

#include <optional>
#include <tuple>
#include <utility>

#include "base/limits.h"
#include "graph/node_def.h"
#include "graph/node_values.h"
#include "model/index/origins.h"

namespace opcompat {
namespace {

// Returns the nodes that run and whose op `selects` accepts.
template <typename Selects>
std::vector<TensorOrigin> RunningNodes(const GraphIndex& index, Selects selects) {
  std::vector<TensorOrigin> found;
  const std::vector<Body>& bodies = index.graph().bodies;
  for (int body = 0; std::cmp_less(body, bodies.size()); ++body) {
    for (int node = 0; std::cmp_less(node, bodies[body].nodes.size()); ++node) {
      if (selects(bodies[body].nodes[node].op()) && index.SiteOf(body, node).Runs())
        found.push_back({body, node});
    }
  }
  return found;
}

bool AssignsVariable(std::string_view op) { return op == "Assign" || op == "AssignVariableOp"; }

bool FillsTableFromFile(std::string_view op) {
  return op.starts_with("InitializeTableFromTextFile");
}

bool OpensFile(std::string_view op) {
  return FillsTableFromFile(op) || op == "ReadFile" || op == "TextLineDataset" ||
         op.starts_with("TFRecordDataset");
}

void AddShapeOfVariable(const GraphIndex& index, const OriginFinder& origins,
                        const TensorOrigin& assign, RestoredTensor& tensor) {
  const TensorOrigin variable = origins.OfInput(assign, 0);
  if (variable.node == kNowhere) return;
  const Node& holder = origins.At(variable);
  const pb::AttrValue* shape = FindNodeAttr(holder.form->node, "shape");
  if (shape == nullptr || (holder.op() != "VarHandleOp" && holder.op() != "VariableV2")) return;
  const pb::AttrValue* validates = FindNodeAttr(origins.At(assign).form->node, "validate_shape");
  const bool is_ref = holder.op() == "VariableV2";
  const bool is_checked = validates == nullptr ? is_ref : validates->b();
  // That is how a ref variable is allowed to change its shape.
  if (is_ref && !is_checked) return;
  tensor.shape = &shape->shape();
  tensor.needs_shape =
      is_checked || index.SiteOf(variable.body, variable.node).purpose == Purpose::kSignature;
}

}  // namespace

RestoredTensors FindRestoredTensors(const GraphIndex& index) {
  const OriginFinder origins(index);
  RestoredTensors tensors;
  // By body, node and output. Slices of a partitioned variable are left out.
  std::map<std::tuple<int, int, int>, RestoredTensor*> whole;
  for (const TensorOrigin& restore :
       RunningNodes(index, [](std::string_view op) { return op == "RestoreV2"; })) {
    if (index.SiteOf(restore.body, restore.node).purpose != Purpose::kRestore) continue;
    const std::vector<std::string> names = origins.StringsOf(origins.OfInput(restore, 1));
    const std::vector<std::string> slices = origins.StringsOf(origins.OfInput(restore, 2));
    const pb::AttrValue* dtypes = FindNodeAttr(origins.At(restore).form->node, "dtypes");
    for (int output = 0; std::cmp_less(output, names.size()); ++output) {
      RestoredTensor& tensor = tensors[names[output]];
      if (dtypes != nullptr && output < dtypes->list().type_size())
        tensor.dtype = dtypes->list().type(output);
      if (std::cmp_less(output, slices.size()) && slices[output].empty())
        whole[{restore.body, restore.node, output}] = &tensor;
    }
  }
  for (const TensorOrigin& assign : RunningNodes(index, AssignsVariable)) {
    const TensorOrigin value = origins.OfInput(assign, 1);
    const auto tensor = whole.find({value.body, value.node, value.index});
    if (tensor != whole.end()) AddShapeOfVariable(index, origins, assign, *tensor->second);
  }
  return tensors;
}

std::vector<FileRead> FindFileReads(const GraphIndex& index) {
  const std::vector<TensorOrigin> readers = RunningNodes(index, OpensFile);
  if (readers.empty()) return {};
  const OriginFinder origins(index);
  // The key is a node of the main graph. TensorFlow 2 keeps the path of an asset in a variable.
  std::map<int, const Asset*> assets;
  for (const Asset& asset : index.graph().assets) assets[asset.node] = &asset;
  assets.erase(kNowhere);
  const auto asset_at = [&](const TensorOrigin& origin) -> const Asset* {
    const auto asset = assets.find(origin.node);
    return origin.body != 0 || asset == assets.end() ? nullptr : asset->second;
  };
  for (const TensorOrigin& assign : RunningNodes(index, AssignsVariable)) {
    const TensorOrigin variable = origins.OfInput(assign, 0);
    const Asset* asset = asset_at(origins.OfInput(assign, 1));
    if (asset != nullptr && variable.body == 0 && variable.node != kNowhere)
      assets[variable.node] = asset;
  }
  std::vector<FileRead> reads;
  for (const TensorOrigin& reader : readers) {
    const bool fills_table = FillsTableFromFile(origins.At(reader).op());
    const TensorOrigin path = origins.OfInput(reader, fills_table ? 1 : 0);
    const NodeTally tally = index.TallyOf(reader.body, reader.node);
    if (const Asset* asset = asset_at(path)) {
      reads.push_back({tally, fills_table, asset});
    } else if (const std::vector<std::string> paths = origins.StringsOf(path); !paths.empty()) {
      reads.push_back({tally, fills_table, nullptr, paths.front()});
    }
  }
  return reads;
}

}  // namespace opcompat
