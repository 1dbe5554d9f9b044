#include "verify/runtime_backend.h"

#include <utility>

namespace opcompat {
namespace {

Outcome::Kind OutcomeKindOf(RunResult::Kind kind) {
  switch (kind) {
    case RunResult::Kind::kOutputs:
      return Outcome::Kind::kOutputs;
    case RunResult::Kind::kError:
      return Outcome::Kind::kRefused;
    case RunResult::Kind::kCrashed:
      return Outcome::Kind::kCrashed;
    case RunResult::Kind::kHung:
      return Outcome::Kind::kHung;
    case RunResult::Kind::kNoKernel:
    case RunResult::Kind::kNotRun:
      break;
  }
  return Outcome::Kind::kNoKernel;
}

}  // namespace

RuntimeBackend::RuntimeBackend(RuntimeOptions options) : options_(std::move(options)) {
  idle_.push_back(Borrow());
  kernels_ = KernelIndex(KernelEntriesOf(idle_.front()->ListKernels(), options_.library));
}

std::unique_ptr<Runtime> RuntimeBackend::Borrow() {
  {
    const std::lock_guard lock(mutex_);
    if (!idle_.empty()) {
      std::unique_ptr<Runtime> runtime = std::move(idle_.back());
      idle_.pop_back();
      return runtime;
    }
  }
  return std::make_unique<Runtime>(options_);
}

Outcome RuntimeBackend::Run(const OpCall& call) {
  std::unique_ptr<Runtime> runtime = Borrow();
  RunResult result = runtime->Run(call);
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(runtime));
  return {OutcomeKindOf(result.kind), std::move(result.outputs), std::move(result.message)};
}

bool RuntimeBackend::MayHaveKernel(std::string_view op, std::string_view attr,
                                   pb::DataType dtype) const {
  return attr.empty() ? kernels_.HasKernel(op, "CPU") : kernels_.HasKernel(op, "CPU", attr, dtype);
}

std::vector<std::string> RuntimeBackend::StrayCrashes() const {
  std::vector<std::string> crashes;
  for (const auto& runtime : idle_) {
    crashes.insert(crashes.end(), runtime->stray_crashes().begin(), runtime->stray_crashes().end());
  }
  return crashes;
}

}  // namespace opcompat
