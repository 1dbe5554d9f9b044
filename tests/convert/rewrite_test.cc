// Runs every rewrite beside its op, on the op table's inputs and with the reference kernels.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "convert/node_builder.h"
#include "graph/node_def.h"
#include "kernels/inputs/cases.h"
#include "kernels/inputs/values.h"
#include "kernels/judge/judge.h"
#include "kernels/kernels.h"
#include "registry/attr_value.h"
#include "registry/dtype.h"
#include "registry/tensor_value.h"
#include "support/catch.h"
#include "verify/compare/comparison.h"
#include "verify/generated/plan.h"

namespace opcompat {
namespace {

constexpr std::int64_t kLargestInput = 600;
constexpr std::size_t kCasesOfRareDtypes = 6;

const Release& Newest() {
  static Sources sources;
  static Targets targets(sources);
  return targets.NewestMeasured();
}

const pb::OpDef* NewestOp(std::string_view name) {
  const OpEntry* op = Newest().FindOp(name);
  return op == nullptr ? nullptr : op->def.get();
}

Tensor ValueOfConstant(const OpNode& node) {
  const pb::TensorProto& proto = node.Find("value")->tensor();
  return {proto.dtype(),
          *ShapeFromProto(proto.tensor_shape()),
          {proto.tensor_content().begin(), proto.tensor_content().end()},
          {proto.string_val().begin(), proto.string_val().end()}};
}

// The index of a source is that of the call's input.
std::vector<Tensor> Evaluate(const Subgraph& subgraph, const OpCall& call) {
  std::vector<std::vector<Tensor>> results;
  const auto tensors_of = [&](const Values& values) {
    std::vector<Tensor> tensors;
    for (const Value& value : values) {
      tensors.push_back(value.source != nullptr ? call.inputs[value.source->index]
                                                : results[value.node][value.index]);
    }
    return tensors;
  };
  for (const NewNode& added : subgraph.nodes) {
    results.push_back(added.node.op->name() == "Const"
                          ? std::vector{ValueOfConstant(added.node)}
                          : RunKernel({added.node, tensors_of(added.inputs)}));
  }
  return tensors_of(subgraph.outputs);
}

// How much of the inputs the graph shows.
enum class Knowledge { kEverything, kRanksAndConstants, kNothing };

KnownTensor KnownPartOf(const Tensor& input, bool is_data, Knowledge knowledge) {
  if (knowledge == Knowledge::kNothing) return {};
  if (!is_data && IsSmallConstant(input.dtype, input.shape)) return KnownConstant(input);
  return {knowledge == Knowledge::kEverything ? input.shape : kernels::UnknownDims(input.rank())};
}

std::vector<Misfit> MisfitsFor(const Rewrite& rewrite, const OpNode& node) {
  std::vector<Misfit> misfits;
  for (const pb::AttrDef& attr : node.op->attr()) {
    if (rewrite.is_for_dtypes == IsTypeAttr(attr)) {
      misfits.push_back(
          {IsTypeAttr(attr) ? Misfit::Kind::kDtype : Misfit::Kind::kAttr, attr.name()});
    }
  }
  if (!rewrite.is_for_dtypes) misfits.insert(misfits.end(), {{}, {Misfit::Kind::kFeature}});
  return misfits;
}

// Returns what is wrong with the results, or "".
std::string FaultOf(std::vector<Tensor> got, const OpCall& call, judge::Expectation expected,
                    Exactness exactness) {
  const std::vector<Tensor> reference = RunKernel(call);
  got.insert(got.end(), reference.begin() + std::ssize(got), reference.end());
  for (std::size_t output = 0; output < got.size(); ++output) {
    if (got[output].shape == reference[output].shape) continue;
    return fmt::format("output {} has the shape {}, not {}", output,
                       DescribeShape(got[output].shape), DescribeShape(reference[output].shape));
  }
  for (const WrongElement& wrong : CompareOutputs(got, expected.outputs).wrong_elements) {
    if (!wrong.is_gross && exactness == Exactness::kWithinRounding) continue;
    return fmt::format("element {} of output {} is {}, not {}", wrong.offset, wrong.output,
                       judge::ArrayOf(got[wrong.output]).elements[wrong.offset].real(),
                       expected.outputs[wrong.output].elements[wrong.offset].real());
  }
  return expected.law && judge::FindBrokenLaw(expected.law, call, got) ? "the law is broken" : "";
}

class RewriteTrial {
 public:
  explicit RewriteTrial(const Rewrite& rewrite) : rewrite_(rewrite) {}

  void Try(const OpCall& call, const std::string& label) {
    std::vector<TensorSource> sources(call.inputs.size());
    std::optional<judge::Expectation> expected;
    for (const Knowledge knowledge :
         {Knowledge::kEverything, Knowledge::kRanksAndConstants, Knowledge::kNothing}) {
      if (rewrite_.is_for_dtypes && knowledge != Knowledge::kEverything) break;
      Values inputs;
      for (int i = 0; i < std::ssize(sources); ++i) {
        sources[i].index = i;
        sources[i].text = std::string_view("abcdefghijklmnopqrstuvwxyz").substr(i % 26);
        inputs.push_back(
            {call.inputs[i].dtype, KnownPartOf(call.inputs[i], i == 0, knowledge), &sources[i]});
      }
      for (const Misfit& misfit : MisfitsFor(rewrite_, call.node)) {
        const std::optional<Subgraph> subgraph = Apply({call.node, inputs}, misfit);
        if (!subgraph) continue;
        if (!expected) expected = judge::Judge(call.node.op->name(), call);
        if (expected->kind != judge::Expectation::Kind::kOutputs) return;
        ++applied;
        Compare(*subgraph, call, *expected, label);
        if (!rewrite_.is_for_dtypes) break;
      }
    }
  }

  std::size_t applied = 0;
  // The first fault of each op and dtype.
  std::map<std::string, std::string> faults;

 private:
  std::optional<Subgraph> Apply(const OldNode& node, const Misfit& misfit) const try {
    // It has every op, and does not ask for kernels.
    static const Target kSignatures = TargetOf(Newest().contents->AllOps());
    const Destination anywhere({{&kSignatures}}, 0);
    const Surroundings around{.find_op = NewestOp};
    return NodeBuilder(anywhere, around).Replace(node, misfit, {&rewrite_});
  } catch (const Declined&) {
    return std::nullopt;
  }

  void Compare(const Subgraph& subgraph, const OpCall& call, const judge::Expectation& expected,
               const std::string& label) {
    std::string fault;
    try {
      fault = FaultOf(Evaluate(subgraph, call), call, expected, subgraph.exactness);
    } catch (const NoKernel&) {
      // A real target would not have the kernel either.
      --applied;
    } catch (const Error& error) {
      fault = error.what();
    }
    if (fault.empty()) return;
    for (const Tensor& input : call.inputs) fault += " " + DescribeShape(input.shape);
    for (const auto& [name, value] : call.node.attrs) {
      fault += fmt::format(" {}={}", name, DescribeAttrValue(value));
    }
    faults.emplace(label, fault);
  }

  const Rewrite& rewrite_;
};

bool IsUsual(const Job& job) {
  return job.is_base ||
         (!job.is_secondary && (job.dtype == pb::DT_FLOAT || job.dtype == pb::DT_INT32));
}

// Every case of the usual dtypes, and a few of each other dtype.
std::vector<OpCall> CallsOf(const std::string& op, const Job& job) {
  std::vector<OpCall> calls;
  for (inputs::Case& made : inputs::MakeCases(op, job.node, 0)) {
    const auto is_small = [](const Tensor& input) { return input.size() <= kLargestInput; };
    if (std::ranges::all_of(made.call.inputs, is_small)) calls.push_back(std::move(made.call));
  }
  // The table has no convolution whose groups have one channel each.
  if (op == "Conv2D" && IsUsual(job)) {
    inputs::Random random(0, op);
    OpCall call = calls.front();
    call.inputs = {inputs::RandomTensor(job.dtype, {2, 5, 5, 3}, inputs::Fill::kOrdinary, random),
                   inputs::RandomTensor(job.dtype, {2, 2, 1, 6}, inputs::Fill::kOrdinary, random)};
    calls.push_back(std::move(call));
  }
  const std::size_t step = IsUsual(job) ? 1 : 1 + calls.size() / kCasesOfRareDtypes;
  std::vector<OpCall> chosen;
  for (std::size_t at = 0; at < calls.size(); at += step) chosen.push_back(std::move(calls[at]));
  return chosen;
}

bool MayApply(const Rewrite& rewrite, const std::string& op, const Job& job) {
  if (!rewrite.ops.empty() && std::ranges::count(Split(rewrite.ops, ' '), op) == 0) return false;
  if (!rewrite.is_for_dtypes) {
    return !rewrite.ops.empty() ||
           (job.is_base && (SplitVersion(op).version > 1 || NewestOp(op + "V2")));
  }
  return job.dtype == pb::DT_BOOL || job.dtype == pb::DT_HALF || job.dtype == pb::DT_BFLOAT16 ||
         (IsPlainInteger(job.dtype) && (job.is_secondary || !rewrite.ops.empty()));
}

}  // namespace

TEST_CASE("every rewrite computes what its op does") {
  std::vector<RewriteTrial> trials(AllRewrites().begin(), AllRewrites().end());
  const ReferenceBackend backend;
  for (const std::string& op : KernelOps()) {
    const OpEntry* entry = Newest().FindOp(op);
    if (entry == nullptr || KernelFamily(op) == "variable") continue;
    for (const Job& job : PlanFor(*entry, backend, {}).jobs) {
      std::optional<std::vector<OpCall>> calls;
      for (std::size_t i = 0; i < trials.size(); ++i) {
        if (!MayApply(AllRewrites()[i], op, job)) continue;
        if (!calls) calls = CallsOf(op, job);
        for (const OpCall& call : *calls) trials[i].Try(call, op + " in " + job.label);
      }
    }
  }
  std::vector<std::string> faults, untried;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const Rewrite& rewrite = AllRewrites()[i];
    for (const auto& [label, fault] : trials[i].faults) {
      faults.push_back(fmt::format("{}, {}: {}", label, rewrite.how, fault));
    }
    // Those of ops with no reference kernel are run on a real library, in real_run_test.cc.
    const bool has_reference =
        rewrite.ops.empty() || std::ranges::any_of(Split(rewrite.ops, ' '), judge::Knows);
    if (has_reference && trials[i].applied == 0)
      untried.push_back(rewrite.ops + ": " + rewrite.how);
  }
  INFO(Join(faults, "\n"));
  CHECK(faults.empty());
  INFO(Join(untried, "\n"));
  CHECK(untried.empty());
}

}  // namespace opcompat
