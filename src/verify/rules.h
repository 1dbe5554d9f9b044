#pragma once

#include "registry/finding.h"

namespace opcompat {

inline constexpr Rule kKernelWrong{
    .id = "kernel-wrong",
    .severity = Severity::kError,
    .why =
        "A kernel computes a wrong result. In a runtime, it is only a warning if the result is "
        "merely inaccurate, or if it is within its bound but depends on the tensor's length. "
        "In the graph mode, the graph optimizer changes a result.",
    .example = "Round on int32 gives 0 for 7.",
    .fix = "Fix the kernel, or do not register it for that dtype.",
};

inline constexpr Rule kKernelCrashes{
    .id = "kernel-crashes",
    .severity = Severity::kError,
    .why =
        "A kernel ends its process, or does not return. An abort on inputs that were only guessed "
        "is a warning.",
    .example = "An integer division by zero raises SIGFPE.",
    .fix = "Check the inputs in the kernel, and return an error for those that it cannot take.",
};

inline constexpr Rule kKernelRefuses{
    .id = "kernel-refuses",
    .severity = Severity::kWarning,
    .why =
        "A kernel is registered for a dtype, and fails on all or most valid inputs. Where it fails "
        "only on some, such as one layout, this is an info. Where it fails on a recorded case, it "
        "is "
        "an error.",
    .example = "Tile is registered for every dtype, and returns an error for uint16.",
    .fix = "Implement the dtype, or narrow the registration.",
};

inline constexpr Rule kKernelAcceptsInvalid{
    .id = "kernel-accepts-invalid",
    .severity = Severity::kWarning,
    .why = "A kernel returns a result for inputs that have none, so a graph's mistake goes unseen.",
    .example = "Gather returns zeros for an index that is out of range.",
    .fix = "Check the inputs in the kernel.",
};

inline constexpr Rule kShapeFunctionWrong{
    .id = "shape-function-wrong",
    .severity = Severity::kError,
    .why =
        "An op's shape function promises a shape that its kernel does not give. Optimizers and "
        "compilers build on that promise. It is a warning if the shape function only refuses "
        "inputs "
        "that are valid, since the op then runs eagerly but cannot be put in a graph.",
    .example = "A pooling op declares UnchangedShape, and halves the size of its input.",
    .fix =
        "Make the shape function agree with the kernel. Leave a size unknown if it cannot know it.",
};

inline constexpr Rule kOutputMismatch{
    .id = "output-mismatch",
    .severity = Severity::kError,
    .why = "The outputs that the op computes differ in count or dtype from those that it declares.",
    .example = "Less declares `z: T`, and computes a bool.",
    .fix = "Make the output args say what the kernel returns.",
};

inline constexpr Rule kClaimFalse{
    .id = "claim-false",
    .severity = Severity::kError,
    .why =
        "The op sets is_commutative or is_aggregate, and does not behave so. Graph optimisers "
        "reorder and regroup its inputs on the strength of these flags.",
    .example = "Add allows strings and sets is_commutative.",
    .fix = "Drop the flag, or the dtypes for which it does not hold.",
};

inline constexpr Rule kDtypeUndefined{
    .id = "dtype-undefined",
    .severity = Severity::kError,
    .why =
        "The op lists a dtype in which it means nothing. It is an error where the change under "
        "check adds the dtype, and a warning where it was listed already.",
    .example = "Sqrt allows string, or Less allows complex64.",
    .fix = "Do not add the dtype: once released, it cannot be removed without breaking graphs.",
};

inline constexpr Rule kOldGraphDiffers{
    .id = "old-graph-differs",
    .severity = Severity::kError,
    .why =
        "A node that was saved under an earlier signature, without the attrs that had their "
        "defaults, computes something else with today's defaults.",
    .example = "LeakyRelu's default alpha changes from 0.2 to 0.3.",
    .fix = "Choose the default that keeps the old behaviour.",
};

inline constexpr Rule kSuccessorDiffers{
    .id = "successor-differs",
    .severity = Severity::kError,
    .why =
        "An op takes as inputs what its predecessor had as attrs, and gives another result for "
        "the same values. Moving a graph to it would change what the graph computes.",
    .example = "QuantizeAndDequantizeV2 has a new attr, narrow_range, whose default is true.",
    .fix = "Give the successor's new attrs defaults that keep the predecessor's behaviour.",
};

inline constexpr Rule kResultChanged{
    .id = "result-changed",
    .severity = Severity::kInfo,
    .why = "The runtime and its baseline give different results, and the new one is no worse.",
    .example = "Exp on float differs in the last bit after an upgrade of Eigen.",
    .fix = "Nothing, unless something depends on results that are the same bit for bit.",
};

RuleList VerifyRules();

}  // namespace opcompat
