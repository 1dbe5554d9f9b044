#include "source/cpp_options.h"

namespace opcompat {

CppOptions Combine(const CppOptions& flags, const CppOptions& config) {
  CppOptions both = flags;
  // Flags must win over the config. The first include folder that has a header is used, so their
  // folders go first. The last definition of a macro is used, so their defines go last.
  both.include_folders.insert(both.include_folders.end(), config.include_folders.begin(),
                              config.include_folders.end());
  both.defines.insert(both.defines.begin(), config.defines.begin(), config.defines.end());
  both.excludes.insert(both.excludes.end(), config.excludes.begin(), config.excludes.end());
  both.excluded_ops.insert(both.excluded_ops.end(), config.excluded_ops.begin(),
                           config.excluded_ops.end());
  if (both.release.empty()) both.release = config.release;
  return both;
}

}  // namespace opcompat
