#include "verify/modes/optimizer_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/name_list.h"
#include "kernels/variables.h"
#include "registry/dtype.h"
#include "verify/compare/describe.h"
#include "verify/compare/extreme_values.h"
#include "verify/compare/other_result.h"
#include "verify/modes/graph_cases.h"

namespace opcompat {
namespace {

constexpr std::size_t kSinglesOfJob = 24, kGraphsOfSession = 32;
constexpr int kOptimizerPerturbations = 4;
constexpr std::string_view kUnoptimized = "without it";

std::string DescribeFeeder(const CallGraph& graph) {
  const Feeder& feeder = graph.feeder.value();
  const Tensor& fed = graph.call.inputs[graph.fed_input];
  const bool is_cast = feeder.node.OutputDtypes() != std::vector{fed.dtype};
  std::string text = fmt::format("{}({}{}", feeder.node.op->name(),
                                 FlatInputArgs(graph.call.node)[graph.fed_input]->name(),
                                 is_cast ? " in " + DtypeShortName(fed.dtype) : "");
  for (const Tensor& constant : feeder.constants) text += ", " + DescribeTensor(constant);
  return text + ")";
}

// Returns a description such as "ArgMin of Relu(input), with the other inputs constant".
std::string DescribeGraph(const CallGraph& graph) {
  const OpCall& call = graph.call;
  if (call.inputs.empty()) return call.node.op->name();
  return fmt::format(
      "{} of {}{}", call.node.op->name(),
      graph.feeder ? DescribeFeeder(graph) : FlatInputArgs(call.node)[graph.fed_input]->name(),
      call.inputs.size() > 1 ? ", whose other inputs are constants" : "");
}

// Compares one graph with the optimizer on and off.
class GraphComparison {
 public:
  GraphComparison(std::string_view reference, CallGraph graph, bool is_elementwise,
                  Backend& backend)
      : reference_(reference),
        graph_(std::move(graph)),
        is_elementwise_(is_elementwise),
        backend_(backend) {
    std::vector<pb::DataType> dtypes = CallResultDtypes(graph_.call.node);
    for (const Tensor& input : graph_.call.inputs) dtypes.push_back(input.dtype);
    epsilon_ = std::max(CoarsestEpsilon(dtypes), CoarsestEpsilon(graph_.call.node));
  }

  // Says whether `optimized` is so near to `plain` that no session needs to be asked again.
  bool IsNear(const Outcome& optimized, const std::vector<Tensor>& plain) const {
    return optimized.outputs == plain ||
           (!CheckOutcome(graph_.call, optimized, Expect(plain, true)).fault);
  }

  std::optional<Fault> FindFault() {
    const Outcome plain = backend_.RunGraphs({&graph_, 1}, false);
    if (plain.kind != Outcome::Kind::kOutputs) return std::nullopt;
    Outcome optimized = backend_.RunGraphs({&graph_, 1}, true);
    // The graph has its kernels, so one that is missing now was asked for by the optimizer.
    if (optimized.kind == Outcome::Kind::kNoKernel) optimized.kind = Outcome::Kind::kRefused;
    if (IsNear(optimized, plain.outputs)) return std::nullopt;

    fed_call_ = FedCall(false).value_or(graph_.call);
    if (IsExplainedByFeeder(optimized)) return std::nullopt;
    std::optional<Fault> fault = FindDifference(optimized, plain.outputs);
    if (!fault) return std::nullopt;
    if (fault->kind == Fault::Kind::kRefusal) fault->kind = Fault::Kind::kOptimizerBreaksGraph;
    if (fault->kind == Fault::Kind::kWrongResult) {
      fault->kind = Fault::Kind::kOptimizerChangesResult;
      fault->worst.has_extreme_input |=
          graph_.feeder && std::ranges::any_of(fed_call_.inputs, HasExtremeElement);
      fault->worst.is_gross &= !fault->worst.has_extreme_input;
    }
    fault->details.insert(fault->details.begin(), {"graph", DescribeGraph(graph_)});
    fault->what =
        fmt::format("as {}, with the optimizer it {}", DescribeGraph(graph_), fault->what);
    return fault;
  }

 private:
  judge::Expectation Expect(const std::vector<Tensor>& plain, bool includes_non_finite) const {
    judge::Expectation expectation;
    for (const Tensor& result : plain) {
      judge::Array& output = expectation.outputs.emplace_back(
          ExpectedFrom(result, result.dtype, epsilon_, is_elementwise_));
      for (judge::Element& element : output.elements) {
        if (includes_non_finite && !element.IsSpecified()) element = judge::Exactly(element.value);
      }
    }
    return expectation;
  }

  // Returns the call with the input that the feeder gives when it runs alone, if it does run.
  std::optional<OpCall> FedCall(bool is_optimized) {
    OpCall call = graph_.call;
    if (!graph_.feeder) return call;
    Tensor& fed = call.inputs[graph_.fed_input];
    CallGraph feeding{{graph_.feeder->node, graph_.feeder->constants}};
    feeding.call.inputs.insert(feeding.call.inputs.begin(), fed);
    Outcome between = backend_.RunGraphs({&feeding, 1}, is_optimized);
    if (between.outputs.empty()) return std::nullopt;
    fed = std::move(between.outputs[0]);
    return call;
  }

  // If the optimizer changes the feeder even when that runs alone, the feeder's own cell says so.
  // It would otherwise be reported again for each op that it feeds.
  bool IsExplainedByFeeder(const Outcome& optimized) {
    if (!graph_.feeder) return false;
    std::optional<OpCall> call = FedCall(true);
    if (!call) return true;
    if (call->inputs == fed_call_.inputs) return false;
    GraphComparison rest(reference_, {*call, graph_.fed_input}, is_elementwise_, backend_);
    rest.fed_call_ = *std::move(call);
    const Outcome plain = backend_.RunGraphs({&rest.graph_, 1}, false);
    return plain.kind == Outcome::Kind::kOutputs && !rest.FindDifference(optimized, plain.outputs);
  }

  // Leaves out the elements that the op leaves undefined, such as those of a scratch output.
  void DropUndefinedElements(judge::Expectation& expectation) {
    if (reference_.empty()) return;
    const judge::Expectation right = judge::Judge(reference_, fed_call_);
    if (right.kind != judge::Expectation::Kind::kOutputs)
      expectation.kind = judge::Expectation::Kind::kUnspecified;
    for (std::size_t n = 0; n < std::min(right.outputs.size(), expectation.outputs.size()); ++n) {
      if (right.outputs[n].shape != expectation.outputs[n].shape) continue;
      for (std::size_t offset = 0; offset < right.outputs[n].elements.size(); ++offset) {
        if (right.outputs[n].elements[offset].bound == judge::Bound::kUnspecified)
          expectation.outputs[n].elements[offset] = judge::Unspecified();
      }
    }
  }

  // An optimizer may skip or add a rounding, as it does when log(x + 1) becomes log1p(x).
  void AllowForRounding(judge::Expectation& expectation) {
    inputs::Random random(0, "perturb");
    for (int round = 0; round < kOptimizerPerturbations && epsilon_ > 0; ++round) {
      CallGraph moved = graph_;
      Perturb(moved.call.inputs, epsilon_, random);
      if (moved.feeder) Perturb(moved.feeder->constants, epsilon_, random);
      AllowFor(backend_.RunGraphs({&moved, 1}, false).outputs, expectation);
    }
  }

  std::optional<Fault> FindDifference(const Outcome& optimized, const std::vector<Tensor>& plain) {
    judge::Expectation finite = Expect(plain, false);
    DropUndefinedElements(finite);
    if (CheckOutcome(graph_.call, optimized, finite).fault) AllowForRounding(finite);
    if (auto fault = CheckOutcome(graph_.call, optimized, finite, kUnoptimized).fault) return fault;

    // A result that was NaN or infinite and is now something else is only a warning.
    judge::Expectation rest = Expect(plain, true);
    for (judge::Array& output : rest.outputs) {
      for (judge::Element& element : output.elements) {
        if (judge::IsFinite(element.value)) element = judge::Unspecified();
      }
    }
    DropUndefinedElements(rest);
    std::optional<Fault> fault = CheckOutcome(graph_.call, optimized, rest, kUnoptimized).fault;
    if (fault) fault->worst.is_gross = false;
    return fault;
  }

  std::string_view reference_;
  CallGraph graph_;
  // It is set once the results are known to differ.
  OpCall fed_call_;
  bool is_elementwise_;
  Backend& backend_;
  judge::Real epsilon_ = 0;
};

std::optional<Fault> FindOptimizerFault(std::string_view reference, const GraphCase& given,
                                        Backend& backend, Backend* baseline) {
  const auto find_in = [&](Backend& kernels) {
    return GraphComparison(reference, given.graph, given.is_elementwise, kernels).FindFault();
  };
  std::optional<Fault> fault = find_in(backend);
  if (!fault) return std::nullopt;
  fault->is_preexisting = baseline != nullptr && find_in(*baseline).has_value();
  fault->retry = [name = std::string(reference), graph = given.graph,
                  is_elementwise = given.is_elementwise, &backend, baseline](const OpCall& call) {
    const GraphCase smaller{{call, graph.fed_input, graph.feeder}, {}, is_elementwise};
    return FindOptimizerFault(name, smaller, backend, baseline);
  };
  return fault;
}

// Starting a session takes longer than running these graphs, so many share one. Returns those whose
// optimized results differ from what their ops gave one by one, or that could not be run.
std::vector<const GraphCase*> FindSuspects(std::string_view reference,
                                           std::span<const GraphCase> cases, Backend& backend) {
  std::vector<CallGraph> graphs(cases.size());
  std::ranges::transform(cases, graphs.begin(), &GraphCase::graph);
  const Outcome all = backend.RunGraphs(graphs, true);
  std::vector<const GraphCase*> suspects;
  auto next = all.outputs.begin();
  for (const GraphCase& given : cases) {
    const auto count = std::min(std::ssize(given.results), all.outputs.end() - next);
    const Outcome own{.kind = all.kind, .outputs = {next, next + count}};
    next += count;
    if (all.kind != Outcome::Kind::kOutputs ||
        !GraphComparison(reference, given.graph, given.is_elementwise, backend)
             .IsNear(own, given.results)) {
      suspects.push_back(&given);
    }
  }
  return suspects;
}

}  // namespace

JobResult CheckOptimizer(std::string_view reference, std::span<const inputs::Case> cases,
                         bool adds_feeders, Backend& backend, const VerifyOptions& options) {
  JobResult result{.case_count = cases.size()};
  const std::size_t limit =
      options.is_thorough || adds_feeders ? cases.size() + kSinglesOfJob : kSinglesOfJob;
  std::vector<GraphCase> graphs =
      SingleOpGraphs(reference, cases, limit, backend, result.no_kernel);
  if (adds_feeders) {
    for (GraphCase& pair : PairGraphs(reference, graphs, backend, options.seed))
      graphs.push_back(std::move(pair));
  }
  if (graphs.empty() && !result.no_kernel) result.no_kernel = "the kernel takes none of the cases";

  std::set<std::string> feeders_at_fault;
  for (std::size_t first = 0; first < graphs.size(); first += kGraphsOfSession) {
    const auto some =
        std::span(graphs).subspan(first, std::min(kGraphsOfSession, graphs.size() - first));
    const std::vector<const GraphCase*> suspects = FindSuspects(reference, some, backend);
    result.compared_cases += some.size() - suspects.size();
    for (const GraphCase* suspect : suspects) {
      const Outcome plain = backend.RunGraphs({&suspect->graph, 1}, false);
      if (plain.kind != Outcome::Kind::kOutputs) {
        result.no_kernel = "it does not run in a graph: " + plain.message;
        continue;
      }
      ++result.compared_cases;
      std::optional<Fault> fault =
          FindOptimizerFault(reference, *suspect, backend, options.baseline);
      if (fault && fault->worst.is_gross && suspect->graph.feeder)
        feeders_at_fault.insert(suspect->graph.feeder->node.op->name());
      const bool gives_up = fault && fault->StoppedTheBackend();
      KeepWorst(result, std::move(fault));
      if (gives_up) return result;
    }
  }
  constexpr std::size_t kMostNamed = 12;
  if (feeders_at_fault.size() > 1) {
    result.details = {
        {"fails after",
         JoinFirstFew({feeders_at_fault.begin(), feeders_at_fault.end()}, kMostNamed)}};
  }
  return result;
}

}  // namespace opcompat
