#pragma once

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace opcompat {

// Returns true for an attr that cannot change results, whatever its value: a label, a hint about
// shapes, threads or gradients, or a request for one more check.
inline bool IsInertAttr(std::string_view op, std::string_view attr) {
  constexpr auto kInert = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"AssignVariableOp", "validate_shape"},
      {"Case", "output_shapes"},
      {"If", "output_shapes"},
      {"MergeV2Checkpoints", "allow_missing_files"},
      {"StatelessCase", "output_shapes"},
      {"StatelessIf", "output_shapes"},
      {"StatelessWhile", "output_shapes"},
      {"StatelessWhile", "parallel_iterations"},
      {"VarHandleOp", "allowed_devices"},
      {"VarHandleOp", "debug_name"},
      {"While", "output_shapes"},
      {"While", "parallel_iterations"},
  });
  if (op.find("Dataset") != std::string_view::npos) {
    return attr == "metadata" || attr == "use_inter_op_parallelism" ||
           attr == "use_unbounded_threadpool" || attr == "force_synchronous";
  }
  const bool is_for_gradients = op.find("MatMul") != std::string_view::npos
                                    ? attr.starts_with("grad_")
                                    : op.starts_with("SparseSegment") && attr == "sparse_gradient";
  return is_for_gradients || std::ranges::count(kInert, std::pair(op, attr)) > 0;
}

}  // namespace opcompat
