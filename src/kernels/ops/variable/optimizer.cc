#include "kernels/ops/variable/optimizer.h"

namespace opcompat::kernels {
namespace {

bool HasIndices(const Optimizer& optimizer, Int input_count) {
  return input_count > std::ssize(optimizer.operands);
}

template <typename T>
Tensors RunUpdateIn(void (*kernel)(Update<T>&), const Optimizer& optimizer,
                    const KernelContext& context) {
  const Tensors& inputs = context.inputs;
  const int count = optimizer.VariableCount(), gradient = optimizer.GradientInput();
  const bool is_sparse = HasIndices(optimizer, std::ssize(inputs));
  Update<T> update{context.node};
  update.variables.resize(count);
  std::vector<Array<T>> variables;
  for (int input = 0; input < std::ssize(inputs); ++input) {
    if (input < count) {
      variables.push_back(Load<T>(inputs[input]));
    } else if (input != gradient && !(is_sparse && input == gradient + 1)) {
      update.scalars.push_back(Load<T>(inputs[input])[0]);
    }
  }

  // A dense update has one row, which holds everything.
  const Indices rows = is_sparse ? IndicesIn(inputs[gradient + 1]) : Indices{0};
  const Int width = ProductOf(Tail(context.shape(), is_sparse ? 1 : 0));
  const Array<T> gradients = Load<T>(inputs[gradient]);
  for (Int i = 0; i < std::ssize(rows); ++i) {
    const Int start = CheckIndex(rows[i], is_sparse ? context.shape()[0] : 1) * width;
    for (int n = 0; n < count; ++n) update.variables[n] = variables[n].segment(start, width);
    update.gradient = gradients.segment(i * width, width);
    kernel(update);
    for (int n = 0; n < count; ++n) variables[n].segment(start, width) = update.variables[n];
  }

  Tensors results;
  results.reserve(count);
  for (const Array<T>& variable : variables) {
    results.push_back(StoreArray(variable, context.dtype(), context.shape()));
  }
  return results;
}

}  // namespace

int Optimizer::VariableCount() const {
  const auto is_variable = [](Operand operand) { return operand < Operand::kGradient; };
  return static_cast<int>(std::ranges::count_if(operands, is_variable));
}

int Optimizer::GradientInput() const {
  return static_cast<int>(std::ranges::find(operands, Operand::kGradient) - operands.begin());
}

Shapes ShapeOfUpdate(const Optimizer& optimizer, const ShapeContext& context) {
  const int count = optimizer.VariableCount(), gradient = optimizer.GradientInput();
  const bool is_sparse = HasIndices(optimizer, context.input_count());
  MaybeShape shape, like_gradient = context.shape(gradient);
  for (int input = 0; input < context.input_count(); ++input) {
    if (input < count) {
      shape = MergeShapes(shape, context.WithRankAtLeast(input, is_sparse ? 1 : 0),
                          "the shapes of the variables");
    } else if (is_sparse && input == gradient + 1) {
      const Int index_count = context.WithRank(input, 1)[0];
      if (!context.WithRankAtLeast(gradient, 1)) continue;
      MergeSizes(index_count, like_gradient->front(), "the numbers of indices and of gradients");
      like_gradient->front() = kUnknownSize;
    } else if (input != gradient) {
      context.WithRank(input, 0);
    }
  }
  return Shapes(count,
                MergeShapes(shape, like_gradient, "the shapes of the variables and the gradient"));
}

Tensors RunUpdate(const Optimizer& optimizer, const KernelContext& context) {
  const UpdateKernels& kernels = optimizer.kernels;
  if (IsPlainInteger(context.dtype())) return RunUpdateIn(kernels.integer, optimizer, context);
  return KindOf(context.dtype()) == DtypeKind::kComplex
             ? RunUpdateIn(kernels.complex, optimizer, context)
             : RunUpdateIn(kernels.real, optimizer, context);
}

OpSpecs RecordsOf(const Optimizer& optimizer, ShapeFunction infer, KernelFunction run) {
  ArgRoles args{.outputs = std::vector(optimizer.VariableCount(), kData)};
  for (const Operand operand : optimizer.operands) {
    args.inputs.push_back(operand == Operand::kStepCount ? kIndices : kData);
  }
  const Domain domain = optimizer.kernels.integer != nullptr   ? kArithmetic
                        : optimizer.kernels.complex != nullptr ? kFloatOrComplex
                                                               : kRealFloat;
  OpSpecs records{{optimizer.dense_op, args, domain, infer, run,
                   [=](inputs::CaseSet& cases) { inputs::DenseUpdateCases(optimizer, cases); },
                   Judged([=](const judge::Call& call) { return DenseUpdate(optimizer, call); })}};
  if (optimizer.sparse_op.empty()) return records;
  args.inputs.insert(args.inputs.begin() + optimizer.GradientInput() + 1, kIndices);
  records.push_back(
      {optimizer.sparse_op, args, domain, infer, run,
       [=](inputs::CaseSet& cases) { inputs::SparseUpdateCases(optimizer, cases); },
       ByLaw([=](const judge::Call& call) { return SparseUpdate(optimizer, call); })});
  return records;
}

}  // namespace opcompat::kernels
