// TFLite files.

#include <algorithm>

#include "fuzz_target.h"
#include "lite/lite_needs.h"

namespace opcompat {

void FuzzTfLite(std::string_view bytes) {
  Accepts([&] {
    const LiteModel model = ReadLiteModel(bytes, "f");
    Require(!model.subgraphs.empty(), "a file that is read has a subgraph");
    // This follows every position in the model, so the sanitizers see one that is out of range.
    const LiteNeeds needs(model);
    Require(needs.builtins.size() + needs.customs.size() <= model.ops.size(),
            "every op that a node needs is listed");
    for (const LiteSubgraph& subgraph : model.subgraphs) {
      for (const LiteTensor& tensor : subgraph.tensors) {
        Require(std::ranges::count(tensor.name, '\0') <= std::ssize(bytes),
                "a name is in the file");
      }
    }
  });
}

}  // namespace opcompat
