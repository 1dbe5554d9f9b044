#include "convert/plan/saved_gradients.h"

#include <algorithm>

#include "graph/file/wire.h"

namespace opcompat {
namespace {

using Library = pb::FunctionDefLibrary;

int BodyNamed(const Graph& graph, std::string_view name) {
  const auto found = graph.functions.find(name);
  return found == graph.functions.end() ? kNowhere : found->second;
}

bool IsCapturedTensor(const pb::SavedObjectGraph& objects, int position) {
  return position >= 0 && position < objects.nodes_size() &&
         objects.nodes(position).has_captured_tensor();
}

}  // namespace

SavedGradients::SavedGradients(const Graph& graph, std::vector<std::string_view> libraries)
    : graph_(graph), libraries_(std::move(libraries)) {
  for (const std::string_view library : libraries_) {
    for (const std::string_view entry :
         AllPayloads(library, Library::kRegisteredGradientsFieldNumber)) {
      const int body = BodyNamed(
          graph, LastPayload(entry, Library::RegisteredGradient::kGradientFuncFieldNumber));
      if (body != kNowhere) gradients_.push_back({entry, body});
    }
  }
  for (const auto& function : graph.objects.concrete_functions()) {
    const auto is_tensor = [&](int object) { return IsCapturedTensor(graph.objects, object); };
    if (std::ranges::any_of(function.value().bound_inputs(), is_tensor)) {
      capturing_.insert(BodyNamed(graph, function.key()));
    }
  }
}

bool SavedGradients::CapturesTensor(int body) const { return capturing_.contains(body); }

std::set<int> SavedGradients::ReachedFrom(std::vector<int> bodies) const {
  std::set<int> reached;
  while (!bodies.empty()) {
    const int body = bodies.back();
    bodies.pop_back();
    if (body == kNowhere || !reached.insert(body).second) continue;
    for (const Node& node : graph_.bodies[body].nodes) {
      for (const FunctionReference& reference : node.form->references)
        bodies.push_back(reference.body);
    }
  }
  return reached;
}

// The main graph, the functions of the saved objects, and all that no gradient leads to.
std::vector<int> SavedGradients::OtherRoots() const {
  std::vector<int> roots;
  for (const Gradient& gradient : gradients_) roots.push_back(gradient.body);
  const std::set<int> of_gradients = ReachedFrom(std::exchange(roots, {}));
  for (int body = 0; body < std::ssize(graph_.bodies); ++body) {
    if (!of_gradients.contains(body)) roots.push_back(body);
  }
  for (const pb::SavedObject& object : graph_.objects.nodes()) {
    for (const std::string& name : object.function().concrete_functions()) {
      roots.push_back(BodyNamed(graph_, name));
    }
    roots.push_back(BodyNamed(graph_, object.bare_concrete_function().concrete_function_name()));
  }
  for (const std::string_view library : libraries_) {
    for (const std::string_view entry : AllPayloads(library, Library::kGradientFieldNumber)) {
      for (const int name : {Library::Gradient::kFunctionNameFieldNumber,
                             Library::Gradient::kGradientFuncFieldNumber}) {
        roots.push_back(BodyNamed(graph_, LastPayload(entry, name)));
      }
    }
  }
  return roots;
}

std::size_t SavedGradients::DropThoseThatNeed(const std::function<bool(int)>& is_in_the_way) {
  if (gradients_.empty()) return 0;
  std::vector<int> kept = OtherRoots(), unwanted;
  const std::set<int> has_other_use = ReachedFrom(kept);
  for (const Gradient& gradient : gradients_) {
    const bool must_go = std::ranges::any_of(ReachedFrom({gradient.body}), [&](int body) {
      return !has_other_use.contains(body) && is_in_the_way(body);
    });
    (must_go ? unwanted : kept).push_back(gradient.body);
  }
  dropped_ = ReachedFrom(unwanted);
  for (const int body : ReachedFrom(kept)) dropped_.erase(body);
  return std::ranges::count_if(unwanted, [&](int body) { return IsDropped(body); });
}

void SavedGradients::Edit(FileEdits& edits, pb::SavedObjectGraph& objects) const {
  for (const Gradient& gradient : gradients_) {
    if (IsDropped(gradient.body)) edits.edits.push_back({gradient.entry});
  }
  auto& functions = *objects.mutable_concrete_functions();
  const auto is_dropped = [&](const auto& function) {
    return IsDropped(BodyNamed(graph_, function.key()));
  };
  functions.erase(std::remove_if(functions.begin(), functions.end(), is_dropped), functions.end());
  std::set<int> bound;
  for (const auto& function : functions) {
    bound.insert(function.value().bound_inputs().begin(), function.value().bound_inputs().end());
  }
  for (int object = 0; object < objects.nodes_size(); ++object) {
    if (!IsCapturedTensor(objects, object) || bound.contains(object)) continue;
    objects.mutable_nodes(object)->mutable_user_object()->set_identifier("_generic_user_object");
  }
}

}  // namespace opcompat
