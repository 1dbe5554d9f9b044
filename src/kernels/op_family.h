#pragma once

// All that a file of ops usually needs. Each ops/FAMILY/NAME_ops.cc defines `OpSpecs NameOps()`,
// which the build finds by the file's name. docs/adding-an-op.md is the guide.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/core/arrays.h"
#include "kernels/core/elementwise.h"
#include "kernels/core/integers.h"
#include "kernels/core/op_spec.h"
#include "kernels/core/take.h"
#include "kernels/inputs/common_cases.h"
#include "kernels/inputs/random_inputs.h"
#include "kernels/judge/arithmetic.h"
#include "kernels/judge/ordering.h"
#include "kernels/judge/slices.h"
