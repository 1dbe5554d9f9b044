#include "model/graph_faults.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "model/model_rules.h"

namespace opcompat {

const Rule kGraphVersion{
    .id = "graph-version",
    .severity = Severity::kError,
    .why =
        "The graph's versions exclude the release: min_consumer is above its GraphDef version, "
        "bad_consumers lists it, or the producer is below its minimum.",
    .example = "A graph with min_consumer 561 is given to 1.14, whose GraphDef version is 38.",
    .fix = "Upgrade the runtime, or export the model again with the release that must load it.",
};

const Rule kGraphMalformed{
    .id = "graph-malformed",
    .severity = Severity::kError,
    .why =
        "The nodes do not form a graph, whatever their ops: a name is ill-formed or repeated, an "
        "input, a colocation or a function's result names no node, a control input comes before a "
        "data input, or there is a cycle other than a loop's.",
    .example = "A script deleted a node and left the inputs that name it.",
    .fix = "Export the model again, or fix the step that edits its nodes.",
};

const Rule kFunctionUnsupported{
    .id = "function-unsupported",
    .severity = Severity::kError,
    .why = "The oldest releases refuse a graph that has functions, or a node that calls one.",
    .example = "A graph with a function library is given to 1.1.",
    .fix = "Upgrade the runtime, or inline the functions.",
};

const Rule kFunctionNameTaken{
    .id = "function-name-taken",
    .severity = Severity::kError,
    .why = "A function has the name of a registered op, so the library cannot be added.",
    .example = "A model has a function called Abs.",
    .fix = "Rename the function.",
};

const Rule kFunctionMissing{
    .id = "function-missing",
    .severity = Severity::kError,
    .why = "A func attr names no function of the library. The graph loads, and fails when it runs.",
    .example = "An If node's then_branch was lost when the graph was pruned.",
    .fix = "Export the model again with its whole function library.",
};

const Rule kFunctionRecursive{
    .id = "function-recursive",
    .severity = Severity::kError,
    .why =
        "A function calls itself, directly or through other calls. Shape inference follows calls "
        "without end, and the import crashes. Recursion through If or While is not followed.",
    .example = "The graph calls F, whose body has a node with the op F.",
    .fix = "Put the call in a branch of an If, or set _disable_call_shape_inference on it.",
};

const Rule kVersionUnchecked{
    .id = "version-unchecked",
    .severity = Severity::kInfo,
    .why = "A plain op list has no GraphDef version, so the graph's versions were not checked.",
    .example = "opcompat model graph.pb --against ops.pbtxt",
    .fix = "Name the release that the ops are built on with --like tf:VERSION.",
};

const Rule kFieldUnchecked{
    .id = "field-unchecked",
    .severity = Severity::kWarning,
    .why =
        "A graph in text format has a field that no known release has. A runtime that lacks it "
        "cannot parse the file.",
    .example = "A node has 'inptu: \"x\"'.",
    .fix = "Correct the name, unless the field is one that your runtime adds.",
};

namespace {

void AddVersionFaults(const pb::VersionDef& versions, const Release* release,
                      ModelVerdict& verdict) {
  if (release == nullptr) {
    return verdict.Add(
        {.rule = &kVersionUnchecked,
         .problem = "the graph's versions were not checked, since there is no GraphDef version",
         .depends_on_ops = false},
        Effect::kUnchecked, {});
  }
  const auto refuse = [&](const char* field, const std::string& problem) {
    verdict.Add(
        {.rule = &kGraphVersion, .subject = field, .problem = problem, .depends_on_ops = false},
        Effect::kStopsImport, {});
  };
  if (versions.producer() < release->min_producer) {
    refuse("producer", fmt::format("producer {} is below the minimum", versions.producer()));
  }
  if (versions.min_consumer() > release->graph_def_version) {
    refuse("min_consumer",
           fmt::format("min_consumer {} is above the GraphDef version", versions.min_consumer()));
  }
  if (std::ranges::count(versions.bad_consumers(), release->graph_def_version) > 0) {
    refuse("bad_consumers", "bad_consumers lists the GraphDef version");
  }
}

NodeTally CallsFromGraph(const Graph& graph) {
  NodeTally calls;
  for (const auto& [name, uses] : graph.uses) {
    for (const Use& use : uses) {
      if (use.site == Site::kGraph && graph.functions.contains(name)) calls.Add(use.nodes);
    }
  }
  return calls;
}

void AddLibraryFaults(const Graph& graph, const Target& target, ModelVerdict& verdict) {
  const auto refuse = [&](const ModelFault& fault, const NodeTally& nodes = {}) {
    verdict.Add(fault, Effect::kStopsImport, nodes);
  };
  const auto functions_are = [&](FunctionSupport support) {
    return target.TreatsFunctionsAs(support) == Support::kYes;
  };
  if (functions_are(FunctionSupport::kRefused) && !graph.functions.empty()) {
    refuse({.rule = &kFunctionUnsupported,
            .problem = "a graph cannot have functions",
            .depends_on_ops = false});
  } else if (functions_are(FunctionSupport::kNotCallable)) {
    if (const NodeTally calls = CallsFromGraph(graph); calls.count > 0) {
      refuse({.rule = &kFunctionUnsupported,
              .problem = "a node cannot call a function",
              .depends_on_ops = false},
             calls);
    }
  } else if (functions_are(FunctionSupport::kInstantiated) && !graph.recursive_function.empty()) {
    refuse({.rule = &kFunctionRecursive,
            .op = graph.recursive_function,
            .problem = "calls itself, which crashes the import",
            .depends_on_ops = false,
            .is_broken_model = true});
  }
  for (const auto& [name, signature] : graph.functions) {
    if (target.FindOp(name) == nullptr) continue;
    refuse({.rule = &kFunctionNameTaken,
            .op = name,
            .problem = "is a function of the model, and also an op",
            .is_broken_model = true});
  }
}

}  // namespace

ModelFault AsModelFault(const StructureFault& fault) {
  const std::string example =
      fault.example.empty() ? "" : fmt::format(", '{}',", Abbreviate(fault.example, kLongestName));
  return {.rule = &kGraphMalformed,
          .problem = fmt::format("{}{} is refused", fault.kind, example),
          .stops_instantiation = true,
          .depends_on_ops = false,
          .is_broken_model = true};
}

void AddGraphFaults(const Graph& graph, const Target& target, ModelVerdict& verdict) {
  AddVersionFaults(graph.versions, target.release, verdict);
  AddLibraryFaults(graph, target, verdict);
  for (const auto& [function, use] : graph.dangling_references) {
    // A func attr may name an op, as SymbolicGradient's does.
    if (target.FindOp(function) != nullptr) continue;
    verdict.Add(
        {.rule = &kFunctionMissing,
         .op = use.form->node.op(),
         .subject = function,
         .problem = fmt::format(
             "refers to '{}', which is neither a function of the model nor an op", function),
         .missing_op = function},
        use.site == Site::kUnreached ? Effect::kOnlyUnreached : Effect::kStopsUse, use.nodes);
  }
  for (const auto& [field, nodes] : graph.foreign_fields) {
    verdict.Add({.rule = &kFieldUnchecked,
                 .subject = field,
                 .problem = fmt::format("the field '{}' is not known to exist", field),
                 .depends_on_ops = false},
                Effect::kRisky, nodes);
  }
}

}  // namespace opcompat
