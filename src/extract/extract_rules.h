#pragma once

#include "registry/finding.h"

namespace opcompat {

inline constexpr Rule kRegistrationUndecided{
    .id = "registration-undecided",
    .severity = Severity::kWarning,
    .why =
        "An #if on a macro that is not defined, or an #include that was not found, affects "
        "a registration. Your build may see other ops or kernels than were checked.",
    .example =
        "A REGISTER_OP stands inside `#if HAVE_GPU`, and only the build system defines HAVE_GPU.",
    .fix =
        "Define the macro as your build does, with -D NAME=VALUE or the config's [cpp] define, or "
        "add the header's folder with -I. Waive the finding for a macro that your build leaves "
        "undefined too.",
};

inline constexpr Rule kKernelUnreadable{
    .id = "kernel-unreadable",
    .severity = Severity::kError,
    .why =
        "A kernel registration could not be read, so the coverage of its op is not known. The "
        "run ends with exit code 2.",
    .example =
        "`FOR_EACH_TYPE(REGISTER_CPU)`, where the header that defines FOR_EACH_TYPE was not found.",
    .fix =
        "Add the header's folder with -I, define the macro with -D, or leave the file out with "
        "--exclude.",
};

inline constexpr Rule kSourceSkipped{
    .id = "source-skipped",
    .severity = Severity::kInfo,
    .why =
        "A part of a folder of C++ was not read: a test or an excluded file that has "
        "registrations, "
        "or a link to another folder.",
    .example = "ops/zero_out_test.cc registers an op that only the test uses.",
    .fix =
        "If your library ships those registrations, name the file or folder as a source of its "
        "own.",
};

inline constexpr Rule kOpExcluded{
    .id = "op-excluded",
    .severity = Severity::kInfo,
    .why =
        "The op's registration cannot be read, and [cpp] exclude_ops or --exclude-op names it. No "
        "change to it is seen, except its removal.",
    .example =
        "An attr of Scale is built at run time, and the config has exclude_ops = [\"Scale\"].",
    .fix = "Write the registration with constant strings, and take the op off the list.",
};

RuleList ExtractRules();

}  // namespace opcompat
