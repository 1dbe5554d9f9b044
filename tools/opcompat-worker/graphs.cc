#include "graphs.h"

#include <string_view>
#include <vector>

#include "runtime/session_config.h"
#include "tensors.h"

namespace opcompat::worker {
namespace {

Owned<tf::Graph> ImportGraph(const CApi& api, std::string_view graph_def) {
  Owned<tf::Graph> graph(api.NewGraph(), api.DeleteGraph);
  const Owned<tf::ImportOptions> options(api.NewImportOptions(), api.DeleteImportOptions);
  const tf::Buffer buffer{graph_def.data(), graph_def.size(), nullptr};
  api.GraphImportGraphDef(graph.get(), &buffer, options.get(), api.status());
  api.CheckStatus();
  return graph;
}

std::vector<tf::Output> ReadOutputs(const CApi& api, tf::Graph* graph, wire::Reader& request) {
  std::vector<tf::Output> outputs(request.Count());
  for (tf::Output& output : outputs) {
    const std::string name(request.Bytes());
    output = {api.GraphNodeByName(graph, name.c_str()), static_cast<int>(request.Number())};
    if (output.node == nullptr || output.index < 0 ||
        output.index >= api.NodeNumOutputs(output.node)) {
      throw Failure{wire::kDeclined,
                    "the graph has no tensor " + name + ":" + std::to_string(output.index)};
    }
  }
  return outputs;
}

class Session {
 public:
  Session(const CApi& api, tf::Graph* graph, bool is_optimized) : api_(api) {
    const Owned<tf::SessionOptions> options(api.NewSessionOptions(), api.DeleteSessionOptions);
    const std::string config =
        std::string(kOneThread).append(is_optimized ? kOptimizerOn : kOptimizerOff);
    api.SetConfig(options.get(), config.data(), config.size(), api.status());
    api.CheckStatus();
    session_ = api.NewSession(graph, options.get(), api.status());
    api.CheckStatus();
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() { delete_(session_, api_.status()); }

  tf::Session* get() const { return session_; }

 private:
  const CApi& api_;
  // It is looked up here, since a destructor must not throw.
  void (*delete_)(tf::Session*, tf::Status*) = api_.DeleteSession;
  tf::Session* session_ = nullptr;
};

}  // namespace

std::string GraphVersions(const CApi& api) {
  const Owned<tf::Graph> graph(api.NewGraph(), api.DeleteGraph);
  const Owned<tf::Buffer> buffer(api.NewBuffer(), api.DeleteBuffer);
  api.GraphVersions(graph.get(), buffer.get(), api.status());
  api.CheckStatus();
  return {buffer->data, buffer->length};
}

void InferShapes(const CApi& api, wire::Reader& request, wire::Writer& reply) {
  const Owned<tf::Graph> graph = ImportGraph(api, request.Bytes());
  const std::vector<tf::Output> outputs = ReadOutputs(api, graph.get(), request);
  reply.Count(outputs.size());
  for (const tf::Output output : outputs) {
    const int rank = api.GraphGetTensorNumDims(graph.get(), output, api.status());
    api.CheckStatus();
    std::vector<std::int64_t> sizes(rank < 0 ? 1 : rank, -1);
    if (rank > 0) api.GraphGetTensorShape(graph.get(), output, sizes.data(), rank, api.status());
    api.CheckStatus();
    reply.Number(tf::kInt64Dtype).Numbers(std::vector<std::int64_t>(rank < 0 ? 0 : 1, rank));
    reply.Bytes({reinterpret_cast<const char*>(sizes.data()), sizes.size() * sizeof sizes[0]});
  }
}

void RunGraph(const CApi& api, wire::Reader& request, wire::Writer& reply) {
  const Owned<tf::Graph> graph = ImportGraph(api, request.Bytes());
  const std::vector<tf::Output> fetches = ReadOutputs(api, graph.get(), request);
  const std::vector<tf::Output> feeds = ReadOutputs(api, graph.get(), request);
  std::vector<Owned<tf::Tensor>> owned;
  std::vector<tf::Tensor*> values(feeds.size()), results(fetches.size());
  for (tf::Tensor*& value : values) value = owned.emplace_back(ReadTensor(api, request)).get();

  const Session session(api, graph.get(), request.Number() != 0);
  api.SessionRun(session.get(), nullptr, feeds.data(), values.data(),
                 static_cast<int>(feeds.size()), fetches.data(), results.data(),
                 static_cast<int>(fetches.size()), nullptr, 0, nullptr, api.status());
  api.CheckStatus();
  for (tf::Tensor* result : results) owned.emplace_back(result, api.DeleteTensor);
  reply.Count(results.size());
  for (const tf::Tensor* result : results) WriteTensor(api, result, reply);
}

}  // namespace opcompat::worker
