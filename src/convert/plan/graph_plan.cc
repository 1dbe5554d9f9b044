#include "convert/plan/graph_plan.h"

#include <algorithm>

#include "convert/plan/records.h"
#include "graph/file/wire.h"
#include "model/frozen_nodes.h"
#include "model/limits/newer_fields.h"
#include "model/model_rules.h"
#include "model/passes/devices.h"

namespace opcompat {
namespace {

std::vector<std::string_view> GraphDefsOf(const Model& model, const Graph& graph) {
  if (model.file->kind == &pb::GraphDef::default_instance()) return {graph.bytes};
  return AllPayloads(graph.bytes, pb::MetaGraphDef::kGraphDefFieldNumber);
}

std::vector<std::string_view> LibrariesIn(const std::vector<std::string_view>& graph_defs) {
  std::vector<std::string_view> libraries;
  for (const std::string_view graph_def : graph_defs) {
    const auto own = AllPayloads(graph_def, pb::GraphDef::kLibraryFieldNumber);
    libraries.insert(libraries.end(), own.begin(), own.end());
  }
  return libraries;
}

bool DrawsFromSeed(std::string_view op) {
  return op.starts_with("Stateless") && op != "StatelessIf" && op != "StatelessCase" &&
         op != "StatelessWhile";
}

const Target& OldestOf(const std::vector<const Target*>& targets) {
  return **std::ranges::min_element(targets, {}, [](const Target* target) {
    return std::pair(target->release == nullptr,
                     target->release == nullptr ? VersionNumber{} : target->release->number);
  });
}

}  // namespace

GraphPlan::GraphPlan(ModelJudge::JudgedGraph& graph, const ConversionGoal& goal,
                     const std::vector<ModelVerdict>& verdicts, Targets& loader)
    : judged_(graph),
      graph_(graph.index.graph()),
      verdicts_(verdicts),
      graph_defs_(GraphDefsOf(graph.context.model, graph_)),
      goal_(goal),
      loader_(loader),
      frees_compiled_nodes_(CanDropDemands()),
      planner_(graph, goal, loader, frees_compiled_nodes_),
      gradients_(graph_, LibrariesIn(graph_defs_)) {
  for (int body = 0; body < std::ssize(graph_.bodies); ++body)
    bodies_.push_back(planner_.Plan(body));
  PlanGradients();
  PlanDemandsAndPins();
  for (int body = 0; body < std::ssize(bodies_); ++body) {
    if (!gradients_.IsDropped(body)) log_.Add(bodies_[body].log);
  }
  PlanNewerFields();
}

bool GraphPlan::HasFault(const FaultTest& is_wanted) const {
  return std::ranges::any_of(verdicts_, [&](const ModelVerdict& verdict) {
    return std::ranges::any_of(verdict.faults, [&](const auto& entry) {
      return std::ranges::count(entry.second.graphs, judged_.position) > 0 &&
             is_wanted(entry.first, entry.second);
    });
  });
}

// Freezing cannot inline a call that must be compiled.
bool GraphPlan::IsDemandInTheWay() const {
  const auto is_unlisted_call = [&](const FrozenNode& frozen) {
    return IsPartitionedCall(graph_.bodies[frozen.body].nodes[frozen.node].form->node) &&
           !goal_.listed->contains(std::string(frozen.op));
  };
  return HasFault([](const ModelFault& fault, const FaultImpact&) { return IsAboutXla(fault); }) ||
         (goal_.listed != nullptr && std::ranges::any_of(FrozenNodes(graph_), is_unlisted_call));
}

bool GraphPlan::CanDropDemands() {
  if (!IsDemandInTheWay()) return false;
  for (const auto& [op, uses] : judged_.index.uses()) {
    for (const Use& use : uses) {
      if (!use.site.is_compiled || !DrawsFromSeed(op)) continue;
      const NodeTally& nodes = use.nodes;
      log_.left[{"", fmt::format("{} would draw other numbers without XLA", op)}].nodes.push_back(
          {std::string(nodes.name), std::string(nodes.function), nodes.line});
      return false;
    }
  }
  return true;
}

void GraphPlan::PlanDemandsAndPins() {
  const bool has_only_cpu = !goal_.targets.empty() && goal_.targets.front()->device == Device::kCpu;
  log_.drops_pins = has_only_cpu && HasFault([](const ModelFault& fault, const FaultImpact&) {
                      return fault.rule == &kDeviceMissing;
                    });
  log_.drops_demands = frees_compiled_nodes_;
  if (!log_.drops_demands && !log_.drops_pins) return;
  std::size_t calls = 0, functions = 0, pins = 0;
  for (std::size_t body = 0; body < bodies_.size(); ++body) {
    const Body& own = graph_.bodies[body];
    functions += static_cast<std::size_t>(log_.drops_demands && MustCompile(own));
    for (std::size_t node = 0; node < own.nodes.size(); ++node) {
      const NodeForm& form = *own.nodes[node].form;
      NodeChange& change = bodies_[body].nodes[node];
      change.drops_demand = log_.drops_demands && form.must_compile;
      change.drops_pin = log_.drops_pins && PinOf(form.node.device()) >= Pin::kGpu;
      calls += static_cast<std::size_t>(change.drops_demand);
      pins += static_cast<std::size_t>(change.drops_pin);
    }
  }
  log_.drops_demands = calls + functions > 0;
  // XLA clamps an index that is out of range.
  constexpr const char* kDemand = "jit_compile dropped, which makes an index out of range an error";
  if (log_.drops_demands) {
    log_.changes[{"", kDemand, Exactness::kWithinRounding, functions > 0 ? "function" : "node"}] =
        functions > 0 ? functions : calls;
  }
  if (pins > 0)
    log_.changes[{"", "the pin to a device dropped", Exactness::kWithinRounding}] = pins;
}

void GraphPlan::PlanGradients() {
  const bool refuses_captures = HasFault([](const ModelFault& fault, const FaultImpact&) {
    return fault.rule == &kObjectUnknown && fault.subject == "captured_tensor";
  });
  const auto stops_load = [&](const auto& left) {
    return HasFault([&](const ModelFault& fault, const FaultImpact& impact) {
      return fault.op == left.first.first && impact.Blocks();
    });
  };
  const std::size_t dropped = gradients_.DropThoseThatNeed([&](int body) {
    return (refuses_captures && gradients_.CapturesTensor(body)) ||
           std::ranges::any_of(bodies_[body].log.left, stops_load);
  });
  log_.drops_gradients = dropped > 0;
  if (dropped == 0) return;
  log_.changes[{"", "saved custom gradients dropped, so the model cannot be trained through them",
                Exactness::kExact, "gradient"}] = dropped;
}

void GraphPlan::PlanNewerFields() {
  const bool is_free = log_.changes.empty();
  std::vector<NewerField> fields = FindNewerTextFields(judged_.context.model, graph_);
  std::ranges::move(FindNewerSavedValues(judged_.context.model, graph_),
                    std::back_inserter(fields));
  for (const NewerField& field : fields) {
    const auto is_refused = [&](const ModelFault& fault, const FaultImpact&) {
      return (fault.rule == &kTextFieldUnknown || fault.rule == &kObjectUnknown) &&
             fault.subject == field.name;
    };
    if (!field.is_hint || !HasFault(is_refused)) continue;
    log_.droppable_fields.emplace(field.name);
    // One field a round, since one may lie inside another.
    if (!is_free || !dropped_fields_.empty()) continue;
    dropped_fields_ = field.payloads;
    const std::string how =
        fmt::format("the hint '{}' dropped, which the target cannot read", field.name);
    log_.changes[{"", how, Exactness::kExact, "field"}] = field.payloads.size();
  }
}

void GraphPlan::EditObjects(FileEdits& edits) const {
  if (!log_.drops_demands && !log_.drops_gradients) return;
  pb::SavedObjectGraph objects = graph_.objects;
  if (log_.drops_gradients) gradients_.Edit(edits, objects);
  // Python's loader makes the demand again from what the saved function says.
  for (pb::SavedObject& object : *objects.mutable_nodes()) {
    if (!log_.drops_demands) break;
    constexpr auto kOn = pb::SavedObject::FunctionSpec::ON;
    if (object.function().function_spec().jit_compile() == kOn) {
      object.mutable_function()->mutable_function_spec()->clear_jit_compile();
    } else if (object.bare_concrete_function().function_spec().jit_compile() == kOn) {
      object.mutable_bare_concrete_function()->mutable_function_spec()->clear_jit_compile();
    }
  }
  if (objects.nodes().empty()) return;
  edits.Set(graph_.bytes, pb::MetaGraphDef::kObjectGraphDefFieldNumber,
            objects.SerializeAsString());
}

void GraphPlan::AddEdits(FileEdits& edits) const {
  for (const std::string_view field : dropped_fields_) edits.edits.push_back({field});
  if (log_.changes.empty() || !dropped_fields_.empty()) return;
  OpsInUse in_use;
  for (int body = 0; body < std::ssize(bodies_); ++body) {
    const Body& own = graph_.bodies[body];
    if (gradients_.IsDropped(body)) {
      edits.edits.push_back({own.bytes});
      continue;
    }
    EditBody(own, bodies_[body], edits, in_use);
    if (log_.drops_demands && MustCompile(own)) {
      DropAttr(own.bytes, pb::FunctionDef::kAttrFieldNumber, kMustCompileAttr, edits);
    }
  }
  EditObjects(edits);
  if (goal_.targets.empty()) {
    return UpdateOwnOps(graph_, in_use, loader_.OnRelease(loader_.NewestMeasured(), {}), edits);
  }
  UpdateOwnOps(graph_, in_use, OldestOf(goal_.targets), edits);
  UpdateVersions(graph_, graph_defs_, OldestOf(goal_.targets), edits);
}

}  // namespace opcompat
