#pragma once

#include "command.h"
#include "source/sources.h"

namespace opcompat {

// The arguments of every command that reads sources.
class SourceArguments {
 public:
  void Declare(Arguments& arguments);

  Sources Open() const;

 private:
  SourceOptions options_;
};

}  // namespace opcompat
