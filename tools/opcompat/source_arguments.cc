#include "source_arguments.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "base/text.h"

namespace opcompat {

void SourceArguments::Declare(Arguments& arguments) {
  CppOptions& cpp = options_.cpp;
  arguments.Repeated("-I,--include", "DIR", cpp.include_folders,
                     "For C++: look for headers here too");
  arguments.Repeated("-D,--define", "NAME[=VALUE]", cpp.defines, "For C++: define a macro");
  arguments.Repeated("--exclude", "GLOB", cpp.excludes,
                     "For C++: leave these files or folders out");
  arguments.Option("--tf", "VERSION", cpp.release,
                   "For C++: the release whose numbertype and its kin apply (default: the newest)");
  config_ = arguments.config();
}

Sources SourceArguments::Open() const {
  SourceOptions options = options_;
  options.cpp.on_finding = [](const Finding& finding) {
    const std::string op = finding.op.empty() ? "" : finding.op + ": ";
    fmt::print(stderr, "{}\n",
               Printable(fmt::format("{}: {}: {}{} [{}]", ToString(finding.location),
                                     SeverityName(std::min(finding.severity, Severity::kWarning)),
                                     op, finding.message, finding.rule->id)));
  };
  return Sources(std::move(options));
}

Sources SourceArguments::Open(ReadingFindings& findings) const {
  SourceOptions options = options_;
  options.cpp.on_finding = [&findings](Finding finding) { findings.Add(std::move(finding)); };
  return Sources(std::move(options));
}

}  // namespace opcompat
