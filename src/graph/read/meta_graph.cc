#include "graph/read/meta_graph.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <utility>

#include "graph/file/wire.h"
#include "graph/tensor_name.h"
#include "pbtxt/text_reader.h"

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
  pb::AssetCollection assets;
  MergeWire(collection.SerializeAsString(), assets);
  for (const pb::ForeignField& field : collection.opcompat_foreign()) {
    const std::string text = boost::replace_all_copy(
        field.text(), "[type.googleapis.com/tensorflow.AssetFileDef]", "expanded");
    if (field.name() == "any_list" && !TryParseText(text, assets)) throw MalformedWire();
  }
  for (const pb::AssetCollection::Item& item : assets.any_list().value()) {
    pb::AssetFileDef asset = item.expanded();
    MergeWire(item.value(), asset);
    AddAsset(asset, main, graph);
  }
}

void AddLocalVariables(const pb::CollectionDef& collection, const BodyLinker& main, Graph& graph) {
  for (const std::string& name : collection.node_list().value()) {
    graph.local_variables.insert(Locate(name, main).node);
  }
  for (const std::string& bytes : collection.bytes_list().value()) {
    pb::VariableDef variable;
    MergeWire(bytes, variable);
    graph.local_variables.insert(Locate(variable.variable_name(), main).node);
  }
}

void AddLostMember(const pb::MetaGraphDef::CollectionEntry& collection, const BodyLinker& main,
                   Graph& graph) {
  constexpr auto kOfVariables = std::to_array<std::string_view>(
      {"global_step", "local_variables", "metric_variables", "model_variables",
       "moving_average_variables", "trainable_variables", "variables"});
  const auto check = [&](const std::string& name) {
    if (!name.empty() && Locate(name, main).node == kNowhere) {
      graph.lost_members.try_emplace(collection.key(), name);
    }
  };
  for (const std::string& name : collection.value().node_list().value()) check(name);
  if (std::ranges::count(kOfVariables, std::string_view(collection.key())) == 0) return;
  for (const std::string& bytes : collection.value().bytes_list().value()) {
    pb::VariableDef variable;
    if (!variable.ParseFromString(bytes)) continue;
    check(variable.variable_name());
    check(variable.initializer_name());
    check(variable.snapshot_name());
    check(variable.initial_value_name());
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
  graph.restore_path = Locate(meta.saver_def().filename_tensor_name(), main);
  for (const auto& signature : meta.signature_def()) AddSignature(signature, main, graph);
  for (const pb::AssetFileDef& asset : meta.asset_file_def()) {
    AddAsset(asset, main, graph);
  }
  const bool has_initializer = !graph.initializers.empty();
  for (const auto& collection : meta.collection_def()) {
    const std::string& key = collection.key();
    AddLostMember(collection, main, graph);
    if (key == "saved_model_assets" && meta.asset_file_def().empty()) {
      AddCollectedAssets(collection.value(), main, graph);
    } else if (key == "local_variables") {
      AddLocalVariables(collection.value(), main, graph);
    } else if (!has_initializer && (key == "saved_model_main_op" || key == "legacy_init_op")) {
      for (const std::string& name : collection.value().node_list().value()) {
        graph.initializers.push_back(Locate(name, main));
      }
    }
  }
  graph.objects = std::move(*meta.mutable_object_graph_def());
}

}  // namespace opcompat
