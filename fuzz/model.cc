// GraphDefs, MetaGraphDefs and SavedModels, binary and text, and the index of a checkpoint.

#include "graph/graph.h"

#include <string>

#include "fuzz_target.h"
#include "graph/edit.h"
#include "graph/file/checkpoint_index.h"

namespace opcompat {

void FuzzModel(std::string_view bytes) {
  Accepts([&] {
    Model model = ReadModel(ParseModelFile(std::string(bytes), "f"));
    Require(!model.graphs.empty(), "a model that is read has a graph");
    const std::string before = model.file->bytes;
    Require(ApplyEdits(std::move(model), {}).bytes == before, "an unedited model stays equal");
  });
  Accepts(
      [&] { ReadCheckpointIndex(bytes, [](std::string_view, const pb::BundleEntryProto&) {}); });
}

}  // namespace opcompat
