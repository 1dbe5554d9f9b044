#include "model/passes/graph_pass.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "model/limits/newer_fields.h"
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

const Rule kTextFieldUnknown{
    .id = "text-field-unknown",
    .severity = Severity::kError,
    .why =
        "A model in text format has a field that the release lacks, so the release cannot parse "
        "the "
        "file. In a binary file it would skip the field.",
    .example = "A .pbtxt graph from 2.19 has experimental_type, which 2.6 lacks.",
    .fix = "Save the model in the binary format.",
};

namespace {

void AddTextFieldFault(const NewerField& field, const Release& release, FaultSink& faults) {
  const Support is_known = field.IsKnownTo(release.number);
  if (is_known == Support::kYes) return;
  const bool is_certain = is_known == Support::kNo;
  faults.Add({.rule = &kTextFieldUnknown,
              .subject = std::string(field.name),
              .problem = fmt::format("the text's field '{}', or its value, {} unknown", field.name,
                                     is_certain ? "is" : "may be"),
              .stage = is_certain ? Stage::kGraph : Stage::kUnchecked,
              .cause = fmt::format("the field '{}' in a text file", field.name),
              .depends_on_ops = false});
}

void AddVersionFaults(const pb::VersionDef& versions, const Release* release, FaultSink& faults) {
  if (release == nullptr) {
    return faults.Add(
        {.rule = &kVersionUnchecked,
         .problem = "the graph's versions were not checked, since there is no GraphDef version",
         .stage = Stage::kUnchecked,
         .depends_on_ops = false});
  }
  const auto refuse = [&](const char* field, const std::string& problem) {
    faults.Add({.rule = &kGraphVersion,
                .subject = field,
                .problem = problem,
                .stage = Stage::kGraph,
                .cause = fmt::format("the graph's {}", field),
                .depends_on_ops = false});
  };
  if (versions.producer() < release->min_producer) {
    refuse("producer", fmt::format("producer {} is below the minimum", versions.producer()));
  }
  if (versions.min_consumer() > release->graph_def_version &&
      !release->is_graph_def_version_known) {
    faults.Add({.rule = &kVersionUnchecked,
                .subject = "min_consumer",
                .problem = "min_consumer was not checked, since the GraphDef version is not known",
                .stage = Stage::kUnchecked,
                .depends_on_ops = false});
  } else if (versions.min_consumer() > release->graph_def_version) {
    refuse("min_consumer",
           fmt::format("min_consumer {} is above the GraphDef version", versions.min_consumer()));
  }
  if (std::ranges::count(versions.bad_consumers(), release->graph_def_version) > 0) {
    refuse("bad_consumers", "bad_consumers lists the GraphDef version");
  }
}

// Gives one fault for each kind, with the first example of that kind.
FaultsBySite StructureFaultsOf(const GraphIndex& index) {
  FaultsBySite faults;
  std::map<std::string_view, ModelFault> by_kind;
  for (int body = 0; std::cmp_less(body, index.graph().bodies.size()); ++body) {
    for (const StructureFault& fault : index.graph().bodies[body].faults) {
      const std::string example =
          fault.example.empty() ? ""
                                : fmt::format(", '{}',", Abbreviate(fault.example, kLongestName));
      const ModelFault first{
          .rule = &kGraphMalformed,
          .problem = fmt::format("{}{} is refused", fault.kind, example),
          .stage = Stage::kConstruction,
          .cause = fmt::format("{}{}", fault.kind, example.substr(0, example.size() - 1)),
          .depends_on_ops = false,
          .is_broken_model = true};
      NodeTally nodes = fault.node == kNowhere ? NodeTally() : index.TallyOf(body, fault.node);
      nodes.count = fault.count;
      faults[by_kind.try_emplace(fault.kind, first).first->second][index.SiteOf(body, fault.node)]
          .Add(nodes);
    }
  }
  return faults;
}

class GraphPass : public Pass {
 public:
  explicit GraphPass(const PassContext& context)
      : graph_(context.graph()),
        fixed_faults_(StructureFaultsOf(context.index)),
        recursive_(FindRecursiveFunction(graph_)),
        text_fields_(FindNewerTextFields(context.model, graph_)) {
    for (const auto& [field, use] : graph_.foreign_fields) {
      fixed_faults_[{.rule = &kFieldUnchecked,
                     .subject = field,
                     .problem = fmt::format("the field '{}' is not known to exist", field),
                     .stage = Stage::kRisk,
                     .depends_on_ops = false}][{}] = {use.count, use.node, use.function, use.line};
    }
    for (const auto& [op, uses] : context.index.uses()) {
      for (const Use& use : uses) AddReferences(use);
    }
  }

  void Run(const Target& target, FaultSink& faults) override {
    AddVersionFaults(graph_.versions, target.release, faults);
    faults.Add(fixed_faults_);
    for (const NewerField& field : text_fields_) {
      if (target.release != nullptr) AddTextFieldFault(field, *target.release, faults);
    }
    AddSupportFaults(target, faults);
    AddTakenNames(target, faults);
    for (const auto& [fault, sites] : missing_functions_) {
      // A func attr may name an op, as SymbolicGradient's does.
      if (target.FindOp(fault.missing_op) == nullptr) faults.Add(fault, sites);
    }
  }

 private:
  void AddReferences(const Use& use) {
    for (const FunctionReference& reference : use.form->references) {
      if (reference.attr.empty() && use.site.depth == Depth::kGraph) direct_calls_.Add(use.nodes);
      if (reference.body != kNowhere) continue;
      const std::string name(reference.name);
      const ModelFault fault{
          .rule = &kFunctionMissing,
          .op = use.form->node.op(),
          .subject = name,
          .problem = fmt::format(
              "refers to '{}', which is neither a function of the model nor an op", name),
          .stage = Stage::kRun,
          .missing_op = name};
      missing_functions_[fault][use.site].Add(use.nodes);
    }
  }

  void AddSupportFaults(const Target& target, FaultSink& faults) const {
    const auto functions_are = [&](FunctionSupport support) {
      return target.TreatsFunctionsAs(support) == Support::kYes;
    };
    const auto unsupported = [](const char* problem) {
      return ModelFault{.rule = &kFunctionUnsupported,
                        .problem = problem,
                        .stage = Stage::kGraph,
                        .cause = "the graph's functions",
                        .depends_on_ops = false};
    };
    if (functions_are(FunctionSupport::kRefused) && !graph_.functions.empty()) {
      faults.Add(unsupported("a graph cannot have functions"));
    } else if (functions_are(FunctionSupport::kNotCallable) && direct_calls_.count > 0) {
      faults.Add(unsupported("a node cannot call a function"), {}, direct_calls_);
    } else if (functions_are(FunctionSupport::kInstantiated) && recursive_ != nullptr) {
      faults.Add({.rule = &kFunctionRecursive,
                  .op = recursive_->name(),
                  .problem = "calls itself, which crashes the import",
                  .stage = Stage::kGraph,
                  .depends_on_ops = false,
                  .is_broken_model = true});
    }
  }

  void AddTakenNames(const Target& target, FaultSink& faults) const {
    const auto refuse_if_taken = [&](const std::string& name) {
      if (target.FindOp(name) == nullptr || !graph_.functions.contains(name)) return;
      faults.Add({.rule = &kFunctionNameTaken,
                  .op = name,
                  .problem = "is a function of the model, and also an op",
                  .stage = Stage::kGraph,
                  .is_broken_model = true});
    };
    // Whichever list is shorter is looked up in the other.
    constexpr std::size_t kMoreThanAnyRelease = 5000;
    if (!target.is_release || graph_.functions.size() < kMoreThanAnyRelease) {
      for (const Body& function : graph_.library()) refuse_if_taken(function.name());
      return;
    }
    for (const OpEntry& op : target.OwnOps().ops()) refuse_if_taken(op.name());
    for (const auto& registry : target.registries) {
      for (const OpEntry& op : registry->ops()) refuse_if_taken(op.name());
    }
  }

  const Graph& graph_;
  // The faults that are the same on every runtime.
  FaultsBySite fixed_faults_;
  FaultsBySite missing_functions_;
  const Body* recursive_;
  std::vector<NewerField> text_fields_;
  // The nodes of the main graph whose op is a function.
  NodeTally direct_calls_;
};

}  // namespace

std::unique_ptr<Pass> MakeGraphPass(const PassContext& context) {
  return std::make_unique<GraphPass>(context);
}

}  // namespace opcompat
