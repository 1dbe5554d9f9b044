#pragma once

#include <memory>

#include "command.h"
#include "config_argument.h"
#include "reading_findings.h"
#include "source/sources.h"

namespace opcompat {

// The arguments of every command that reads sources.
class SourceArguments {
 public:
  void Declare(Arguments& arguments);

  // What there is to say about how C++ was read goes to standard error.
  Sources Open() const;
  // It goes to `findings` instead, which must outlive the result.
  Sources Open(ReadingFindings& findings) const;

  const Config& config() const { return config_->Get(); }

 private:
  SourceOptions options_;
  std::shared_ptr<ConfigArgument> config_;
};

}  // namespace opcompat
