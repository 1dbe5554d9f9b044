#include "graph/read/meta_graph.h"

#include <utility>

#include "graph/file/wire.h"
#include "graph/tensor_name.h"

namespace opcompat {
namespace {

// TensorFlow 2 stores the initializer as a signature of this name.
constexpr std::string_view kInitializerSignature = "__saved_model_init_op";

NamedNode Locate(const std::string& name, const BodyLinker& main) {
  return {name, name.empty() ? kNowhere : main.FindNode(ParseTensorName(name, false).node)};
}

void AddTensors(const std::string& key, const pb::TensorInfo& info, const BodyLinker& main,
                std::vector<SignatureTensor>& tensors) {
  if (info.has_composite_tensor()) {
    for (const pb::TensorInfo& component : info.composite_tensor().components()) {
      AddTensors(key, component, main, tensors);
    }
  } else if (info.has_coo_sparse()) {
    const pb::TensorInfo::Sparse& sparse = info.coo_sparse();
    for (const std::string* name : {&sparse.values_tensor_name(), &sparse.indices_tensor_name(),
                                    &sparse.dense_shape_tensor_name()}) {
      pb::TensorInfo component;
      component.set_name(*name);
      AddTensors(key, component, main, tensors);
    }
  } else {
    const TensorName name = ParseTensorName(info.name(), false);
    tensors.push_back(
        {key, info, name.overflows ? kNowhere : main.FindNode(name.node), name.index.value_or(0)});
  }
}

void AddSignature(const pb::MetaGraphDef::SignatureEntry& entry, const BodyLinker& main,
                  Graph& graph) {
  if (entry.key() == kInitializerSignature) {
    for (const auto& output : entry.value().outputs()) {
      graph.initializers.push_back(Locate(output.value().name(), main));
    }
    return;
  }
  Signature& signature = graph.signatures.emplace_back(Signature{entry.key()});
  for (const auto& input : entry.value().inputs()) {
    AddTensors(input.key(), input.value(), main, signature.inputs);
  }
  for (const auto& output : entry.value().outputs()) {
    AddTensors(output.key(), output.value(), main, signature.outputs);
  }
}

void AddAsset(const pb::AssetFileDef& asset, const BodyLinker& main, Graph& graph) {
  graph.assets.push_back({asset.filename(), Locate(asset.tensor_info().name(), main).node});
}

// TensorFlow 1 lists the assets in a collection, each wrapped in an `Any` message.
void AddCollectedAssets(const pb::CollectionDef& collection, const BodyLinker& main, Graph& graph) {
  constexpr int kAnyList = 5;
  constexpr int kItemOfList = 1;
  constexpr int kContentOfAny = 2;
  const std::string bytes = collection.SerializeAsString();
  WireFields items(LastPayload(bytes, kAnyList));
  while (const std::optional<WireField> item = items.Next()) {
    if (!item->Is(kItemOfList)) continue;
    pb::AssetFileDef asset;
    MergeWire(LastPayload(item->payload, kContentOfAny), asset);
    AddAsset(asset, main, graph);
  }
}

}  // namespace

void ReadMetaGraph(const BodyLinker& main, Graph& graph) {
  pb::MetaGraphDef meta;
  for (WireFields fields(graph.bytes); const std::optional<WireField> field = fields.Next();) {
    if (!field->Is(pb::MetaGraphDef::kGraphDefFieldNumber)) MergeWire(field->whole, meta);
  }
  const pb::MetaInfoDef& info = meta.meta_info_def();
  graph.tags.assign(info.tags().begin(), info.tags().end());
  graph.tensorflow_version = info.tensorflow_version();
  std::vector<OpEntry> ops;
  for (const pb::OpDef& op : info.stripped_op_list().op()) ops.push_back(MakeOpEntry(op, {}));
  graph.own_ops = Registry("", std::move(ops));
  graph.save_op = Locate(meta.saver_def().save_tensor_name(), main);
  graph.restore_op = Locate(meta.saver_def().restore_op_name(), main);
  for (const auto& signature : meta.signature_def()) AddSignature(signature, main, graph);
  for (const pb::AssetFileDef& asset : meta.asset_file_def()) {
    AddAsset(asset, main, graph);
  }
  const bool has_initializer = !graph.initializers.empty();
  for (const auto& collection : meta.collection_def()) {
    const std::string& key = collection.key();
    if (key == "saved_model_assets" && meta.asset_file_def().empty()) {
      AddCollectedAssets(collection.value(), main, graph);
    } else if (!has_initializer && (key == "saved_model_main_op" || key == "legacy_init_op")) {
      for (const std::string& name : collection.value().node_list().value()) {
        graph.initializers.push_back(Locate(name, main));
      }
    }
  }
  graph.objects = std::move(*meta.mutable_object_graph_def());
}

}  // namespace opcompat
