// GraphDefs, MetaGraphDefs and SavedModels, binary and text.

#include "graph/graph.h"

#include <string>

#include "fuzz_target.h"

namespace opcompat {

void FuzzModel(std::string_view bytes) {
  Accepts([&] {
    const Model model = ReadModel(ParseModelFile(std::string(bytes), "f"));
    Require(!model.graphs.empty(), "a model that is read has a graph");
  });
}

}  // namespace opcompat
