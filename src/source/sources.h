#pragma once

#include <string>
#include <vector>

#include "pbtxt/op_list_reader.h"
#include "proto/kernel_def.pb.h"
#include "registry/history.h"
#include "registry/registry.h"

namespace opcompat {

// Loads whatever a source spelling names: a file, a folder, "-", REV:PATH or tf:VERSION. Loading
// alike sources through one object parses their common text once. Every failure throws.
class Sources {
 public:
  Registry LoadRegistry(const std::string& spelling);
  History LoadHistory(const std::string& spelling);

 private:
  OpListReader reader_;
};

}  // namespace opcompat
