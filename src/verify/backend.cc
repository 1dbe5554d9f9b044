#include "verify/backend.h"

#include "kernels/kernels.h"

namespace opcompat {

Outcome ReferenceBackend::Run(const OpCall& call) {
  try {
    return {.outputs = RunKernel(call)};
  } catch (const InvalidInput& error) {
    return {.kind = Outcome::Kind::kRefused, .message = error.what()};
  } catch (const UndefinedDtype& error) {
    return {.kind = Outcome::Kind::kNoKernel, .message = error.what()};
  } catch (const NoKernel& error) {
    return {.kind = Outcome::Kind::kNoKernel, .message = error.what()};
  }
}

}  // namespace opcompat
