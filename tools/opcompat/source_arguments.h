#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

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

  // Those that were given, as the user would type them, each after a space.
  std::string AsTyped() const;

  const CppOptions& cpp_options() const { return options_.cpp; }

  const Config& config() const { return config_->Get(); }
  // The custom-op libraries given with --load.
  const std::vector<std::string>& loads() const { return options_.libraries.loads; }

 private:
  // The config's, with the command line's on top.
  SourceOptions Options() const;

  std::optional<Arguments> arguments_;
  SourceOptions options_;
  std::shared_ptr<ConfigArgument> config_;
};

}  // namespace opcompat
