#include "model/passes/saved_model/collection_pass.h"

#include <fmt/format.h>

#include "base/text.h"
#include "model/model_rules.h"

namespace opcompat {
namespace {

// Only Python rebuilds collections, which it does whenever it imports a meta graph.
class CollectionPass : public Pass {
 public:
  explicit CollectionPass(const PassContext& context) : context_(context) {}

  void Run(const Target& target, FaultSink& faults) override {
    if (target.RunsWithoutPython()) return;
    const bool loads_objects =
        context_.model.IsSavedModel() && !context_.graph().objects.nodes().empty();
    for (const auto& [collection, member] : context_.graph().lost_members) {
      const std::string key = Abbreviate(collection, kLongestName);
      const std::string name = Abbreviate(member, kLongestName);
      faults.Add(
          {.rule = &kGraphMalformed,
           .subject = key,
           .problem = fmt::format("collection '{}' names '{}', which does not exist,", key, name),
           .stage = Stage::kLoading,
           .loaders = loads_objects ? LoaderSet{Loader::kSession}
                                    : LoaderSet{Loader::kPython, Loader::kSession},
           .cause = fmt::format("collection '{}', which names a missing node", key),
           .workaround = "remove the name from the collection, or keep its node",
           .depends_on_ops = false,
           .is_broken_model = true});
    }
  }

 private:
  const PassContext& context_;
};

}  // namespace

std::unique_ptr<Pass> MakeCollectionPass(const PassContext& context) {
  return std::make_unique<CollectionPass>(context);
}

}  // namespace opcompat
