#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "capture/probe.h"
#include "registry/dtype.h"

namespace opcompat {
namespace {

pb::GraphDef PlaceholderGraph(pb::DataType dtype) {
  pb::GraphDef graph;
  pb::NodeDef& node = *graph.add_node();
  node.set_name("x");
  node.set_op("Placeholder");
  ProbeAttr(node, "dtype").set_type(dtype);
  return graph;
}

bool AreAllDecided(const std::vector<ProbeOutcome>& outcomes) {
  return std::ranges::count(outcomes, ProbeOutcome::Kind::kUndecided, &ProbeOutcome::kind) == 0;
}

// Every verdict depends on this one, so a capture fails without it.
Experiment UnknownAttrExperiment() {
  const pb::GraphDef plain = PlaceholderGraph(pb::DT_FLOAT);
  pb::GraphDef with_attr = plain;
  ProbeAttr(*with_attr.mutable_node(0), "unheard_of").set_i(1);
  return {{plain, with_attr}, [](const auto& outcomes, pb::ReleaseRecord& record) {
            if (!outcomes[0].passes() || !AreAllDecided(outcomes)) {
              throw Error("the build cannot import a graph of one node: {}",
                          Printable(outcomes[0].message));
            }
            record.mutable_facts()->set_ignores_unknown_attrs(outcomes[1].passes());
          }};
}

// The C API tells the minimum only in the message that refuses a producer below it.
Experiment MinProducerExperiment() {
  pb::GraphDef graph;
  graph.mutable_versions()->set_producer(-1);
  return {{graph}, [](const auto& outcomes, pb::ReleaseRecord& record) {
            constexpr std::string_view kBeforeNumber = "min producer ";
            const std::string_view message = outcomes[0].message;
            const std::size_t found = message.find(kBeforeNumber);
            if (found == std::string_view::npos) return;
            const std::string_view rest = message.substr(found + kBeforeNumber.size());
            record.mutable_facts()->set_min_producer(
                ParseInteger<int>(rest.substr(0, rest.find(' '))).value_or(0));
          }};
}

Experiment FunctionExperiment() {
  const pb::GraphDef called = ReadProbeGraph("functions.pbtxt");
  pb::GraphDef uncalled = called;
  uncalled.mutable_node()->RemoveLast();
  pb::GraphDef faulty = called;
  FunctionBodyOf(faulty).set_op("UnheardOfOp");
  return {{uncalled, called, faulty}, [](const auto& outcomes, pb::ReleaseRecord& record) {
            if (!AreAllDecided(outcomes)) return;
            record.mutable_facts()->mutable_behaviour()->set_functions(
                outcomes[0].fails()   ? pb::Behaviour::REFUSED
                : outcomes[1].fails() ? pb::Behaviour::NOT_CALLABLE
                : outcomes[2].fails() ? pb::Behaviour::INSTANTIATED
                                      : pb::Behaviour::NOT_CHECKED);
          }};
}

Experiment DtypeExperiment() {
  Experiment experiment{.conclude = [](const auto& outcomes, pb::ReleaseRecord& record) {
    if (!AreAllDecided(outcomes)) return;
    for (std::size_t index = 0; index < outcomes.size(); ++index) {
      if (outcomes[index].passes())
        record.mutable_facts()->mutable_behaviour()->add_dtype(AllDtypes()[index]);
    }
  }};
  for (const pb::DataType dtype : AllDtypes()) experiment.probes.push_back(PlaceholderGraph(dtype));
  return experiment;
}

}  // namespace

std::vector<Experiment> ImportExperiments() {
  return {UnknownAttrExperiment(), MinProducerExperiment(), FunctionExperiment(),
          DtypeExperiment()};
}

}  // namespace opcompat
