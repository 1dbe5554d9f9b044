#pragma once

#include "extract/extract.h"

#include "extract/text/source_set.h"

namespace opcompat {

struct HeaderClasses {
  // Each has its dtypes in the order in which they are written.
  TypeClasses classes{};
  // One for each class that is defined in a way that cannot be read, and one for each #if on an
  // undefined macro that may change a class.
  Findings findings{};
  FilesConsulted consulted{};
};

Finding ReportUnreadClass(std::string_view name, std::string_view reason, Location location);

// Preprocesses TensorFlow's types.h or types.cc, and reads the type classes that it defines.
HeaderClasses ReadHeaderClasses(const CppSources& sources, const SourceTree::Path& path);

}  // namespace opcompat
