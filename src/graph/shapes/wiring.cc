#include "graph/shapes/wiring.h"

#include <algorithm>
#include <utility>

#include "graph/node_def.h"

namespace opcompat {
namespace {

constexpr std::size_t kTensorsOfAnyGraph = 1 << 18;

}  // namespace

Wiring::Wiring(const Graph& graph, const OpLookup& find_op)
    : graph_(&graph), spare_tensors_(kTensorsOfAnyGraph) {
  for (const Body& body : graph.bodies) {
    for (const Node& node : body.nodes) spare_tensors_ += 4 * (1 + node.inputs.size());
  }
  for (const NodeForm& form : graph.forms) AddForm(form, find_op);
  bodies_.resize(graph.bodies.size());
  for (int body = 0; body < std::ssize(bodies_); ++body) AddBody(body);
}

void Wiring::AddForm(const NodeForm& form, const OpLookup& find_op) {
  const Body* function = graph_->FindFunction(form.node.op());
  Form known{
      .node = {.op = function != nullptr ? &function->signature() : find_op(form.node.op())}};
  if (known.node.op == nullptr) return;
  for (const pb::AttrEntry& attr : form.node.attr()) known.node.attrs[attr.key()] = attr.value();
  try {
    for (const pb::ArgDef& arg : known.node.op->output_arg()) {
      const std::int64_t count = known.node.TensorCount(arg);
      if (count < 0 || std::cmp_greater(count, kTensorsOfAnyGraph - known.output_count)) return;
      known.outputs[arg.name()] = {known.output_count, static_cast<int>(count)};
      known.output_count += static_cast<int>(count);
    }
  } catch (const InvalidInput&) {
    return;
  }
  forms_.emplace(&form, std::move(known));
}

void Wiring::AddBody(int body) {
  const Body& source = graph_->bodies[body];
  BodyWiring& wiring = bodies_[body];
  const auto take = [&](int count) {
    const bool fits = std::cmp_less_equal(count, spare_tensors_);
    if (fits) spare_tensors_ -= count;
    return fits;
  };
  // Only a caller's attrs say how long a list arg is, so the args of such a function stay unknown.
  const ArgList& args = source.signature().input_arg();
  wiring.first_output.push_back(std::ranges::any_of(args, IsListArg) ? 0 : args.size());
  for (const Node& node : source.nodes) {
    const auto form = forms_.find(node.form);
    const int count = form == forms_.end() ? 0 : form->second.output_count;
    wiring.first_output.push_back(wiring.first_output.back() + (take(count) ? count : 0));
  }
  for (const Node& node : source.nodes) {
    wiring.first_input.push_back(static_cast<int>(wiring.inputs.size()));
    for (const TensorSource& input : node.inputs) {
      const auto [first, end] = RangeOf(body, input);
      if (end == first || !take(end - first)) {
        wiring.inputs.push_back(kNowhere);
        continue;
      }
      for (int tensor = first; tensor < end; ++tensor) wiring.inputs.push_back(tensor);
    }
  }
  wiring.first_input.push_back(static_cast<int>(wiring.inputs.size()));
  if (std::ranges::any_of(source.signature().output_arg(), IsListArg)) return;
  for (const TensorSource& result : source.results)
    wiring.results.push_back(TensorOf(body, result));
}

const OpNode* Wiring::OpOf(const Node& node) const {
  const auto form = forms_.find(node.form);
  return form == forms_.end() ? nullptr : &form->second.node;
}

int Wiring::TensorOf(int body, const TensorSource& source) const {
  const auto [first, end] = RangeOf(body, source);
  return end == first + 1 ? first : kNowhere;
}

std::pair<int, int> Wiring::RangeOf(int body, const TensorSource& source) const {
  const BodyWiring& wiring = bodies_[body];
  int first = source.arg;
  int count = source.arg != kNowhere && source.arg < wiring.arg_count() ? 1 : 0;
  if (source.node != kNowhere) {
    first = wiring.first_output[source.node];
    count = wiring.OutputCount(source.node);
    if (count > 0 && !source.output.empty()) {
      const Form& form = forms_.at(graph_->bodies[body].nodes[source.node].form);
      const auto output = form.outputs.find(source.output);
      if (output == form.outputs.end()) return {};
      first += output->second.first;
      count = output->second.second;
    }
  }
  if (source.is_list) return {first, first + count};
  if (source.index < 0 || source.index >= count) return {};
  return {first + source.index, first + source.index + 1};
}

}  // namespace opcompat
