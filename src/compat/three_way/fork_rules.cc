#include "compat/three_way/fork_rules.h"

#include <array>

namespace opcompat {

constexpr Rule kForkCollision{
    .id = "fork-collision",
    .severity = Severity::kError,
    .why =
        "The fork and upstream gave one name or one dtype number different meanings, or changed "
        "one part of an op in different ways. No build can load the graphs of both.",
    .example = "Both add an attr 'mode' to Foo, one as an int and one as a string",
    .fix =
        "Give the fork's version a name of its own or give it up, and convert or export again the "
        "graphs that use it.",
};

constexpr Rule kForkOpUnseen{
    .id = "fork-op-unseen",
    .severity = Severity::kWarning,
    .why =
        "One side's source lacks the op, but it may not cover all of that side's build. "
        "The op may be registered in another folder, or it may have been removed.",
    .example = "tensorflow/core/ops lacks Bitcast, which tensorflow/c/kernels/ops registers",
    .fix =
        "Add the folder that registers it, as in A+B, or compare the same kind of source on each "
        "side.",
};

constexpr Rule kDtypeNumberChanged{
    .id = "dtype-number-changed",
    .severity = Severity::kError,
    .why =
        "A binary graph or checkpoint stores a dtype as its number in types.proto. If that number "
        "changes its meaning, the file is refused or silently misread.",
    .example = "A fork inserts DT_POSIT8 = 22, and moves DT_UINT32 from 22 to 24",
    .fix = "Keep each dtype's number, and give a new dtype a number that was never used.",
};

constexpr Rule kDtypeNumberTaken{
    .id = "dtype-number-taken",
    .severity = Severity::kWarning,
    .why =
        "A later TensorFlow release numbers its dtypes differently, so it would silently misread "
        "the fork's binary graphs and checkpoints.",
    .example = "A fork of 1.11 has DT_POSIT8 = 24, which is DT_FLOAT8_E5M2 from 2.12 on",
    .fix =
        "Before more models are saved, move the dtype to a number far from upstream's, such as 90. "
        "It must stay below 100, where the ref dtypes start.",
};

constexpr Rule kMergeCollision{
    .id = "merge-collision",
    .severity = Severity::kError,
    .why =
        "Both sides of a merge changed an op, and no signature would load the graphs of both. The "
        "file was left as it was.",
    .example = "Each branch adds an attr 'mode' to Foo, one as an int and one as a string",
    .fix =
        "Rename or undo one change in the ops' source. Generate ops.pbtxt again, keep your history "
        "(git checkout --ours), and run 'opcompat update', with --accept-breaking OP if your "
        "version gave way. Then run 'opcompat check --staged'.",
};

RuleList ForkRules() {
  static constexpr std::array kRules{&kForkCollision, &kForkOpUnseen, &kDtypeNumberChanged,
                                     &kDtypeNumberTaken, &kMergeCollision};
  return kRules;
}

}  // namespace opcompat
