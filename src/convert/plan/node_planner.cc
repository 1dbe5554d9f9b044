#include "convert/plan/node_planner.h"

#include <algorithm>

#include "graph/node_values.h"
#include "model/frozen_nodes.h"

namespace opcompat {
namespace {

constexpr int kWholeList = -1;

void LogAttrChanges(const std::string& op, const AttrChanges& attrs, std::size_t nodes,
                    ConversionLog& log) {
  const auto add = [&](const std::string& attr, std::string_view how) {
    log.changes[{op, fmt::format("attr '{}' {}", attr, how)}] += nodes;
  };
  for (const std::string& attr : attrs.defaults) add(attr, "dropped, which was at its default");
  for (const std::string& attr : attrs.inert) add(attr, "dropped, which does not affect results");
  for (const auto& entry : attrs.spelled_out) add(entry.first, "set to the default that it had");
}

std::string DescribeRewrites(const std::vector<const Rewrite*>& rewrites) {
  return rewrites.front()->how + (rewrites.size() > 1 ? ", and then rewritten further" : "");
}

bool HaveSameArgs(const pb::OpDef& a, const pb::OpDef& b) {
  const auto name = [](const pb::ArgDef& arg) { return arg.name(); };
  return std::ranges::equal(a.input_arg(), b.input_arg(), {}, name, name) &&
         std::ranges::equal(a.output_arg(), b.output_arg(), {}, name, name);
}

}  // namespace

NodePlanner::NodePlanner(ModelJudge::JudgedGraph& graph, const ConversionGoal& goal,
                         Targets& targets, bool drops_demands)
    : judged_(graph),
      graph_(graph.index.graph()),
      targets_(targets),
      newest_(targets.OnRelease(targets.NewestMeasured(), {})),
      destination_({goal.targets}, graph_.versions.producer()),
      for_converter_(
          {goal.targets.empty() ? std::vector<const Target*>{&newest_} : goal.targets, goal.listed},
          graph_.versions.producer()),
      drops_demands_(drops_demands) {
  if (goal.listed == nullptr) return;
  for (const FrozenNode& frozen : FrozenNodes(graph_)) {
    // Without its demand to compile, a call is inlined.
    const bool is_inlined =
        drops_demands &&
        IsPartitionedCall(graph_.bodies[frozen.body].nodes[frozen.node].form->node);
    if (!is_inlined && !for_converter_.IsListed(frozen.op))
      unlisted_.emplace(frozen.body, frozen.node);
  }
}

Site NodePlanner::SiteOf(int body, int node) const {
  Site site = judged_.index.SiteOf(body, node);
  site.is_compiled &= !drops_demands_;
  return site;
}

const FormFit& NodePlanner::FitOf(const NodeForm& form, const Site& site) {
  const auto [slot, is_new] = fits_.try_emplace({&form, site});
  const std::string& op = form.node.op();
  if (is_new && !IsInternalName(op) && !graph_.functions.contains(op)) {
    slot->second = destination_.FitOf(form.node, site, DefaultsOf(op, judged_.producer),
                                      Destination::IgnoredAttrs::kKeep);
  }
  return slot->second;
}

std::optional<Misfit> NodePlanner::MisfitOf(int body, int node) {
  if (unlisted_.contains({body, node})) return Misfit();
  const NodeForm& form = *graph_.bodies[body].nodes[node].form;
  const Site site = SiteOf(body, node);
  const std::optional<Misfit>& misfit = FitOf(form, site).misfit;
  if (misfit || !destination_.HasKernelLimits(form.node.op())) return misfit;
  return destination_.FindExceededLimit(judged_.shapes.Of(body, node), site);
}

bool NodePlanner::IsTakenByNewest(int body, int node) {
  const Destination there({{&newest_}}, graph_.versions.producer());
  const ShapedNode shaped = judged_.shapes.Of(body, node);
  const Site site = judged_.index.SiteOf(body, node);
  return !there
              .FitOf(shaped.def, site, DefaultsOf(shaped.def.op(), judged_.producer),
                     Destination::IgnoredAttrs::kKeep)
              .misfit &&
         !there.FindExceededLimit(shaped, site);
}

const pb::OpDef* NodePlanner::SignatureOf(std::string_view op) const {
  if (const OpEntry* entry = targets_.NewestMeasured().FindOp(op)) return entry->def.get();
  if (const pb::OpDef* written = judged_.producer.DeclaredOp(std::string(op))) return written;
  for (const Target* target : destination_.targets()) {
    const OpEntry* entry = target->FindOp(op);
    if (entry != nullptr && !entry->unknown) return entry->def.get();
  }
  return nullptr;
}

OldNode NodePlanner::OldNodeAt(int body, int position) const {
  const Node& node = graph_.bodies[body].nodes[position];
  const pb::OpDef* declared = judged_.producer.DeclaredOp(node.op());
  OpNode old{SignatureOf(node.op())};
  DeclineUnless(old.op != nullptr, "there is no rewrite for it");
  DeclineUnless(declared == nullptr || HaveSameArgs(*declared, *old.op),
                "the model's op is not TensorFlow's op of that name");
  DeclineUnless(!node.form->has_list_input, "one of its inputs stands for a whole list");
  DeclineUnless(!node.form->asks_for_labelled_kernel, "it asks for a kernel by its label");
  // A form has only the start of a large value.
  const bool is_cut = node.bytes.size() > kLargestParsedWhole && node.op() != "Const";
  for (const pb::AttrEntry& attr : node.form->node.attr()) {
    DeclineUnless(attr.value().placeholder().empty(),
                  "its function's caller sets one of its attrs");
    if (!FindAttr(*old.op, attr.key()) && judged_.producer.IsDefault(node.op(), attr)) continue;
    old.attrs[attr.key()] = is_cut ? *ReadAttr(node, attr.key()) : attr.value();
  }
  for (const pb::AttrDef& attr : old.op->attr()) {
    const pb::AttrDef* own = judged_.producer.DeclaredAttr(node.op(), attr.name());
    if (own != nullptr && own->has_default_value())
      old.attrs.emplace(attr.name(), own->default_value());
  }
  const std::vector<pb::DataType> dtypes = old.InputDtypes();
  DeclineUnless(dtypes.size() == node.inputs.size(), "it has the wrong number of inputs");
  Values inputs;
  for (const TensorSource& source : node.inputs) {
    inputs.push_back({dtypes[inputs.size()], judged_.shapes.run.Of(body, source), &source});
    const Value& input = inputs.back();
    DeclineUnless(!input.known.value || input.known.value->dtype == input.dtype,
                  "an input has the wrong dtype");
  }
  return {std::move(old), std::move(inputs)};
}

NodePlanner::Readers NodePlanner::CountReaders(int body,
                                               const std::map<int, Misfit>& misfits) const {
  Readers readers;
  const auto read = [&](const TensorSource& source) {
    if (!misfits.contains(source.node)) return;
    ++readers[{source.node, source.output, source.is_list ? kWholeList : source.index}];
  };
  for (const Node& node : graph_.bodies[body].nodes) std::ranges::for_each(node.inputs, read);
  std::ranges::for_each(graph_.bodies[body].results, read);
  if (body != 0) return readers;
  for (const Signature& signature : graph_.signatures) {
    for (const auto* tensors : {&signature.inputs, &signature.outputs}) {
      for (const SignatureTensor& tensor : *tensors)
        read({.node = tensor.node, .index = tensor.index});
    }
  }
  // A node that nothing reads is there to be fetched.
  for (const auto& entry : misfits) {
    const auto first = readers.lower_bound({entry.first, "", kWholeList});
    if (first == readers.end() || std::get<0>(first->first) != entry.first)
      read({.node = entry.first});
  }
  return readers;
}

void NodePlanner::Replace(int body, int position, const Misfit& misfit, Readers& readers,
                          BodyPlan& plan) {
  const OldNode old = OldNodeAt(body, position);
  const std::vector<const pb::ArgDef*> outputs = FlatOutputArgs(old.node());
  const auto maker_of = [&](const TensorSource& source) -> std::optional<std::pair<OldNode, int>> {
    if (source.node == kNowhere ||
        SignatureOf(graph_.bodies[body].nodes[source.node].op()) == nullptr) {
      return std::nullopt;
    }
    OldNode maker = OldNodeAt(body, source.node);
    const int index = FlatIndexOf(FlatOutputArgs(maker.node()), source.output, source.index);
    return std::pair(std::move(maker), index);
  };
  const auto origin_of = [&](int input) {
    if (!origins_) origins_.emplace(judged_.index);
    const TensorOrigin origin = origins_->OfInput({body, position}, input);
    return origin.node == kNowhere ? nullptr : &origins_->At(origin).form->node;
  };
  Surroundings around{[this](std::string_view op) { return SignatureOf(op); }, maker_of, origin_of,
                      SiteOf(body, position)};
  for (auto read = readers.lower_bound({position, "", kWholeList});
       read != readers.end() && std::get<0>(read->first) == position; ++read) {
    const auto [node, arg, index] = read->first;
    DeclineUnless(index != kWholeList, "its outputs are read as a whole list");
    if (read->second <= 0) continue;
    around.read_outputs =
        std::max<std::size_t>(around.read_outputs, FlatIndexOf(outputs, arg, index) + 1);
  }
  auto subgraph = std::make_unique<Subgraph>(
      NodeBuilder(around.site.purpose == Purpose::kSignature ? for_converter_ : destination_,
                  around)
          .Replace(old, misfit, RewritesFor(old.op(), misfit)));

  const auto count = [&](const Values& values, int change) {
    for (const Value& value : values) {
      if (value.source == nullptr) continue;
      const auto read =
          readers.find({value.source->node, value.source->output, value.source->index});
      if (read != readers.end()) read->second += change;
    }
  };
  count(old.inputs(), -1);
  count(subgraph->outputs, 1);
  for (const NewNode& added : subgraph->nodes) count(added.inputs, 1);
  ++plan.log.changes[{old.op(), DescribeRewrites(subgraph->rewrites), subgraph->exactness, "node",
                      true}];
  plan.nodes[position].replacement = std::move(subgraph);
  plan.nodes[position].old_outputs = outputs;
  plan.nodes[position].input_dtypes = old.node().InputDtypes();
}

BodyPlan NodePlanner::Plan(int body) {
  const std::vector<Node>& nodes = graph_.bodies[body].nodes;
  BodyPlan plan;
  plan.nodes.resize(nodes.size());
  std::map<int, Misfit> misfits;
  for (int node = 0; node < std::ssize(nodes); ++node) {
    if (std::optional<Misfit> misfit = MisfitOf(body, node)) misfits[node] = *std::move(misfit);
  }
  Readers readers = misfits.empty() ? Readers() : CountReaders(body, misfits);
  // Readers come first, since their rewrites can leave an output unused.
  for (auto entry = misfits.rbegin(); entry != misfits.rend(); ++entry) {
    const Node& node = nodes[entry->first];
    try {
      Replace(body, entry->first, entry->second, readers, plan);
    } catch (const Error& declined) {
      LeftNodes& left = plan.log.left[{node.op(), declined.what()}];
      if (left.nodes.empty()) left.are_taken_by_newest = IsTakenByNewest(body, entry->first);
      left.nodes.push_back({std::string(node.name), graph_.bodies[body].name(), node.line});
    }
  }
  for (auto& entry : plan.log.left) std::ranges::reverse(entry.second.nodes);

  std::map<std::pair<const AttrChanges*, const NodeForm*>, std::size_t> counts;
  for (int node = 0; node < std::ssize(nodes); ++node) {
    const AttrChanges& attrs = FitOf(*nodes[node].form, SiteOf(body, node)).attrs;
    if (plan.nodes[node].replacement || attrs.empty()) continue;
    plan.nodes[node].attrs = &attrs;
    ++counts[{&attrs, nodes[node].form}];
  }
  for (const auto& [key, count] : counts)
    LogAttrChanges(key.second->node.op(), *key.first, count, plan.log);
  return plan;
}

}  // namespace opcompat
