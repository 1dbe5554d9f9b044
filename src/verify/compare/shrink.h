#pragma once

#include <functional>
#include <optional>

#include "verify/compare/fault.h"

namespace opcompat {

using Retry = std::function<std::optional<Fault>(const OpCall&)>;

// The same fault, and about as bad, on smaller inputs with rounder values. `retry` says what is
// wrong with another call, and is asked at most `budget` times.
Fault Shrink(Fault fault, const Retry& retry, int budget);

}  // namespace opcompat
