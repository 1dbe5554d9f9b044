#include "source_arguments.h"

namespace opcompat {

void SourceArguments::Declare(Arguments& /*arguments*/) {}

Sources SourceArguments::Open() const { return Sources(options_); }

}  // namespace opcompat
