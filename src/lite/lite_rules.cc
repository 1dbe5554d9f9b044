#include "lite/lite_rules.h"

#include <array>

namespace opcompat {

const Rule kLiteOpMissing{
    .id = "tflite-op-missing",
    .severity = Severity::kError,
    .why =
        "A TFLite file lists a builtin op that the interpreter has in no version, so it does not "
        "open, even if no node uses the op. The error is \"Op builtin_code out of range\" or "
        "\"Didn't find op for builtin opcode\".",
    .example = "A file has GELU, which 2.8 lacks.",
    .fix = "Upgrade the runtime, or convert the model with the TensorFlow of the runtime.",
};

const Rule kLiteOpVersion{
    .id = "tflite-op-version",
    .severity = Severity::kError,
    .why =
        "A TFLite file lists a version of a builtin op that the interpreter lacks, so it fails to "
        "open with \"Didn't find op for builtin opcode\". A converter raises an op's version when "
        "a node uses a newer feature, such as another kind of quantization.",
    .example = "A file has version 12 of FULLY_CONNECTED, which 2.16 lacks.",
    .fix = "Upgrade the runtime, or convert the model with the TensorFlow of the runtime.",
};

const Rule kLiteTypeMissing{
    .id = "tflite-type-missing",
    .severity = Severity::kError,
    .why =
        "A tensor of a TFLite file has a type that the interpreter does not know, so the file does "
        "not open.",
    .example = "A file has a UINT32 tensor, which 2.4 lacks.",
    .fix = "Upgrade the runtime, or cast to another dtype before converting.",
};

const Rule kLiteKernelMissing{
    .id = "tflite-kernel-missing",
    .severity = Severity::kError,
    .why =
        "The interpreter has the op and its version, but its kernel refuses the node's types or "
        "rank, or silently computes a wrong result from the scales of its weights. Converters do "
        "not raise an op's version for every new feature, so the file opens.",
    .example =
        "A file has an ADD of INT64 tensors, which 2.4 refuses, or a FULLY_CONNECTED of INT8 with "
        "per-channel weights, for which 2.9 gives zeros.",
    .fix =
        "Upgrade the runtime, or convert the model with other dtypes or another kind of "
        "quantization.",
};

const Rule kLiteFormat{
    .id = "tflite-format",
    .severity = Severity::kError,
    .why =
        "A TFLite file uses a part of the format that the interpreter refuses or ignores, such as "
        "several subgraphs or weights that come after the FlatBuffer. It is also reported for a "
        "release that has no interpreter.",
    .example =
        "A file of more than 2 GiB has its weights after the FlatBuffer, where 2.9 does not look.",
    .fix = "Upgrade the runtime, or convert the model with the TensorFlow of the runtime.",
};

const Rule kLiteFlexOp{
    .id = "tflite-flex-op",
    .severity = Severity::kWarning,
    .why =
        "A TFLite file has a TensorFlow op, which only the Flex delegate runs. TensorFlow's Python "
        "package has that delegate, but an app must link it. It is an error with --no-flex, and "
        "for an interpreter that was measured to lack it.",
    .example = "A file has FlexErf.",
    .fix =
        "Link the Flex delegate (select TF ops) of the same release, or export the model without "
        "the op.",
};

const Rule kLiteCustomOp{
    .id = "tflite-custom-op",
    .severity = Severity::kError,
    .why =
        "A TFLite file has a custom op that the interpreter does not have built in, so it fails "
        "with \"Encountered unresolved custom op\" unless the app registers the op.",
    .example = "A file that was converted with allow_custom_ops has Erf.",
    .fix = "Register the op in the app, and say so with --custom-op NAME.",
};

const Rule kLiteUnchecked{
    .id = "tflite-unchecked",
    .severity = Severity::kInfo,
    .why =
        "A part of a TFLite file was not checked. The release is dated and its neighbours "
        "disagree, its interpreter was not measured, no probe has tried a node's types or its "
        "broadcast, or the part is a custom op of the app.",
    .example =
        "A file has version 9 of FULLY_CONNECTED, which 2.4 has and 1.14 lacks, and the target is "
        "2.2.",
    .fix =
        "Record the build with `opcompat capture`, and check against that file, or try the model "
        "on the runtime itself.",
};

RuleList LiteRules() {
  static constexpr std::array kRules{&kLiteOpMissing,     &kLiteOpVersion, &kLiteTypeMissing,
                                     &kLiteKernelMissing, &kLiteFormat,    &kLiteFlexOp,
                                     &kLiteCustomOp,      &kLiteUnchecked};
  return kRules;
}

}  // namespace opcompat
