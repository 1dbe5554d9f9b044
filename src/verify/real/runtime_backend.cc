#include "verify/real/runtime_backend.h"

#include <algorithm>
#include <csignal>
#include <utility>

#include "base/error.h"
#include "kernels/variables.h"
#include "runtime/graph_builder.h"
#include "source/libraries.h"
#include "verify/modes/compiled_cases.h"

namespace opcompat {
namespace {

// XLA never frees what it has compiled, so a worker is replaced after this many compilations.
constexpr int kCompilationsOfWorker = 1000;

Outcome OutcomeOf(RunResult result) {
  Outcome outcome{.outputs = std::move(result.outputs),
                  .message = std::move(result.message),
                  .is_abort = result.signal == SIGABRT};
  switch (result.kind) {
    case RunResult::Kind::kOutputs:
      break;
    case RunResult::Kind::kError:
      outcome.kind = Outcome::Kind::kRefused;
      break;
    case RunResult::Kind::kCrashed:
      outcome.kind = Outcome::Kind::kCrashed;
      break;
    case RunResult::Kind::kHung:
      outcome.kind = Outcome::Kind::kHung;
      break;
    case RunResult::Kind::kNoKernel:
    case RunResult::Kind::kNotRun:
      outcome.kind = Outcome::Kind::kNoKernel;
  }
  return outcome;
}

// TensorFlow gives every device the kernels that are registered for DEFAULT. They compute on the
// host, so they count only for the CPU. XLA registers its own under a name such as XLA_CPU_JIT.
KernelIndex KernelsToRun(pb::KernelList list, const std::string& device, Mode mode) {
  const std::string wanted = mode == Mode::kXla ? "XLA_" + device + "_JIT" : device;
  std::vector<KernelEntry> kernels = KernelEntriesOf(std::move(list), "");
  std::erase_if(kernels, [&](const KernelEntry& kernel) {
    return !IsKernelForDevice(kernel.def, wanted) ||
           (wanted != "CPU" && kernel.def.device_type() != wanted);
  });
  for (KernelEntry& kernel : kernels) kernel.def.set_device_type(device);
  return KernelIndex(std::move(kernels));
}

}  // namespace

RuntimeBackend::RuntimeBackend(RuntimeOptions options, Mode mode) : mode_(mode) {
  options.uses_onednn = mode == Mode::kOneDnn;
  RuntimeOptions bare = options;
  bare.loads.clear();
  bare.plugins.clear();
  auto runtime = std::make_unique<Runtime>(std::move(bare));
  user_libraries_ = LoadUserLibraries(*runtime, options);
  version_ = runtime->version();
  device_ = runtime->Device();
  ops_ = {options.library, PublicOpsOf(runtime->ListOps(), options.library)};
  RequireMode(*runtime, options.library);
  kernels_ = KernelsToRun(runtime->ListKernels(), device_type(), mode);
  if (mode == Mode::kXla && kernels_.ops().empty())
    throw Error("{} cannot compile for {} with XLA", options.library, device_type());
  workers_.emplace(std::move(options), std::move(runtime));
}

// A build without oneDNN or XLA ignores the request for it, and its plain kernels would then pass
// under another name.
void RuntimeBackend::RequireMode(Runtime& runtime, const std::string& library) {
  if (mode_ == Mode::kOneDnn) {
    if (device_type() != "CPU") throw Error("oneDNN runs only on the CPU, and not on {}", device_);
    const pb::KernelList kernels = runtime.ListKernels();
    const auto is_onednn = [](const pb::KernelDef& kernel) {
      return kernel.op().starts_with("_Mkl");
    };
    if (std::ranges::none_of(kernels.kernel(), is_onednn))
      throw Error("{} was built without oneDNN", library);
  }
  // XLA registers its kernels when it first compiles something.
  const pb::OpDef* any_op = FindOp("Neg");
  if (mode_ == Mode::kXla && any_op != nullptr)
    runtime.RunCompiled(MakeCall(*any_op, {}, {Tensor::Zeros(pb::DT_FLOAT, {})}));
}

bool RuntimeBackend::MayHaveKernel(std::string_view op, std::string_view attr,
                                   pb::DataType dtype) const {
  return attr.empty() ? kernels_.HasKernel(op, device_type())
                      : kernels_.HasKernel(op, device_type(), attr, dtype);
}

bool RuntimeBackend::HasKernelFor(const OpNode& node) const {
  return std::ranges::any_of(kernels_.Find(node.op->name()), [&](const KernelEntry& kernel) {
    return std::ranges::all_of(kernel.def.constraint(), [&](const auto& constraint) {
      const pb::AttrValue* value = node.Find(constraint.name());
      return value == nullptr || !value->has_type() ||
             KernelTakes(kernel.def, constraint.name(), value->type());
    });
  });
}

const pb::OpDef* RuntimeBackend::FindOp(std::string_view name) const {
  const OpEntry* op = ops_.Find(name);
  return op == nullptr ? nullptr : op->def.get();
}

RunResult RuntimeBackend::RunCompiled(const OpCall& call) {
  RunResult result = workers_->With([&](WorkerPool::Worker& worker) {
    const std::string key = CompilationKey(call);
    if (std::exchange(worker.last_compiled, key) != key &&
        ++worker.compilations % kCompilationsOfWorker == 0) {
      worker.runtime->Stop();
    }
    return worker.runtime->RunCompiled(call);
  });
  // Compiled code does not check its inputs, so an error comes from the compiler.
  if (result.kind != RunResult::Kind::kError) return result;
  return {.kind = RunResult::Kind::kNoKernel,
          .message = "XLA cannot compile it: " + result.message};
}

Outcome RuntimeBackend::Run(const OpCall& call) {
  if ((device_type() != "CPU" || mode_ == Mode::kXla) && !HasKernelFor(call.node)) {
    return {.kind = Outcome::Kind::kNoKernel,
            .message = fmt::format("no {} kernel takes these dtypes",
                                   mode_ == Mode::kXla ? "XLA" : device_type())};
  }
  if (mode_ == Mode::kXla) return OutcomeOf(RunCompiled(call));
  return OutcomeOf(workers_->With([&](auto& worker) { return worker.runtime->Run(call); }));
}

int RuntimeBackend::Producer() {
  std::call_once(has_producer_, [&] {
    workers_->With([&](WorkerPool::Worker& worker) {
      producer_ = worker.runtime->GraphVersions().producer();
      return RunResult();
    });
  });
  return producer_;
}

std::optional<InferredOutputs> RuntimeBackend::InferShapes(
    const OpNode& node, const std::vector<PartialInput>& inputs) {
  GraphBuilder graph(Producer(), device_);
  std::vector<NodeOutput> edges;
  for (const pb::DataType dtype : CallInputDtypes(node)) {
    const PartialInput& input = inputs.at(edges.size());
    edges.push_back(input.value != nullptr ? graph.AddConstant(*input.value)
                                           : graph.AddPlaceholder(dtype, input.shape));
  }
  const std::vector<NodeOutput> results = graph.AddOp(node, std::move(edges));
  const std::vector<pb::DataType> dtypes = node.OutputDtypes();
  for (std::size_t output = 0; output < dtypes.size(); ++output)
    graph.Fetch(results[output], dtypes[output]);

  RunResult result =
      workers_->With([&](auto& worker) { return worker.runtime->InferShapes(graph.run()); });
  if (result.kind == RunResult::Kind::kNotRun) return std::nullopt;
  if (result.kind != RunResult::Kind::kOutputs)
    return InferredOutputs{.error = std::move(result.message)};
  return InferredOutputs{.shapes = InferredShapes(result)};
}

Outcome RuntimeBackend::RunGraphs(std::span<const CallGraph> graphs, bool is_optimized) {
  GraphBuilder builder(Producer(), device_);
  for (const auto& [call, fed_input, feeder] : graphs) {
    if (device_type() != "CPU" && !HasKernelFor(call.node)) return Run(call);
    std::vector<NodeOutput> inputs;
    for (const Tensor& input : call.inputs) {
      inputs.push_back(inputs.size() == fed_input ? builder.AddFeed(input)
                                                  : builder.AddConstant(input));
    }
    if (feeder) {
      std::vector<NodeOutput> operands{inputs.at(fed_input)};
      for (const Tensor& constant : feeder->constants)
        operands.push_back(builder.AddConstant(constant));
      inputs[fed_input] = builder.AddOp(feeder->node, std::move(operands)).at(0);
    }
    const std::vector<NodeOutput> results = builder.AddOp(call.node, std::move(inputs));
    const std::vector<pb::DataType> dtypes = CallResultDtypes(call.node);
    for (std::size_t result = 0; result < results.size(); ++result)
      builder.Fetch(results[result], dtypes[result]);
  }
  return OutcomeOf(workers_->With(
      [&](auto& worker) { return worker.runtime->RunGraph(builder.run(), is_optimized); }));
}

}  // namespace opcompat
