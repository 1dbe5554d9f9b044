#include "model/effects.h"

namespace opcompat {
namespace {

// The effect of a fault that the loader meets only by running the node, or its function.
Effect EffectOfRunning(const ModelFault& fault, const Site& site) {
  const bool is_met = fault.stage == Stage::kConstruction || fault.stage == Stage::kPlacement
                          ? site.purpose >= Purpose::kRestore
                          : site.Runs();
  if (is_met) return site.purpose == Purpose::kSignature ? Effect::kStopsUse : Effect::kStopsLoad;
  return fault.stage <= Stage::kShapes ? Effect::kNone : Effect::kOnlyUnreached;
}

// An import checks the main graph. Shape inference then builds the functions that it calls.
bool StopsImport(Stage stage, Depth depth, const Target& target) {
  if (stage == Stage::kGraph) return true;
  if (depth == Depth::kGraph) return stage >= Stage::kShapes;
  return depth == Depth::kCalled &&
         target.TreatsFunctionsAs(FunctionSupport::kInstantiated) == Support::kYes &&
         (stage == Stage::kShapes || stage == Stage::kConstruction);
}

// A new session builds and places the whole main graph, whatever will be fetched.
Effect EffectOnServing(const ModelFault& fault, const Site& site) {
  const bool is_met = fault.stage == Stage::kConstruction || fault.stage == Stage::kPlacement ||
                      fault.fails_placement;
  if (fault.stage == Stage::kGraph || (site.depth == Depth::kGraph && is_met)) {
    return Effect::kStopsLoad;
  }
  return EffectOfRunning(fault, site);
}

// Python imports every function of a SavedModel. It rebuilds a model of TensorFlow 2 from its
// objects, and so needs neither the main graph nor the restore op.
Effect EffectOnPython(const ModelFault& fault, const Site& site, const Model& model,
                      const Graph& graph, const Target& target) {
  if (model.IsSavedModel() && site.depth != Depth::kGraph && fault.stage >= Stage::kShapes) {
    return Effect::kStopsLoad;
  }
  if (model.IsSavedModel() && !graph.objects.nodes().empty()) {
    const bool is_unused = site.depth == Depth::kGraph || site.purpose == Purpose::kRestore;
    return EffectOfRunning(fault, is_unused ? Site{.purpose = Purpose::kNone} : site);
  }
  return StopsImport(fault.stage, site.depth, target) ? Effect::kStopsLoad
                                                      : EffectOfRunning(fault, site);
}

}  // namespace

Effect EffectOn(Loader loader, const ModelFault& fault, const Site& site, const Model& model,
                const Graph& graph, const Target& target) {
  if (!fault.loaders.Has(loader)) return Effect::kNone;
  if (fault.stage == Stage::kUnchecked) return Effect::kUnchecked;
  if (fault.stage == Stage::kRisk) {
    // A session needs a device even for a node of the main graph that never runs.
    const bool is_placed =
        fault.fails_placement && site.depth == Depth::kGraph && loader != Loader::kPython;
    return site.Runs() || is_placed ? Effect::kRisky : Effect::kNone;
  }
  if (fault.stage == Stage::kLoading) return Effect::kStopsLoad;
  if (loader == Loader::kPython) return EffectOnPython(fault, site, model, graph, target);
  if (loader == Loader::kSession && StopsImport(fault.stage, site.depth, target)) {
    return Effect::kStopsImport;
  }
  return EffectOnServing(fault, site);
}

}  // namespace opcompat
