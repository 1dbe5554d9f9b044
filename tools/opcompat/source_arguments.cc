#include "source_arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "runtime/runtime.h"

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
  arguments.Repeated("--load", "LIB", options_.libraries.loads,
                     "For a TensorFlow library: load these custom ops into it");
  arguments_.emplace(arguments);
}

SourceOptions SourceArguments::Options() const {
  SourceOptions options = options_;
  std::vector<std::string>& named = options.libraries.named;
  named = arguments_->GivenValues("--load");
  std::erase_if(named, [](const std::string& value) { return !IsLibraryPath(value); });
  if (named.empty() && !loads().empty()) {
    throw Error("--load adds ops to a TensorFlow library, but the command line names none");
  }

  CppOptions& cpp = options.cpp;
  const Config& file = config();
  // The first folder that has a header counts, and the last definition of a macro.
  cpp.include_folders.insert(cpp.include_folders.end(), file.include_folders.begin(),
                             file.include_folders.end());
  cpp.defines.insert(cpp.defines.begin(), file.defines.begin(), file.defines.end());
  cpp.excludes.insert(cpp.excludes.end(), file.excludes.begin(), file.excludes.end());
  if (cpp.release.empty()) cpp.release = file.release;
  return options;
}

std::string SourceArguments::AsTyped() const {
  const CppOptions& cpp = options_.cpp;
  std::string words;
  for (const std::string& folder : cpp.include_folders) words += " -I " + ShellQuote(folder);
  for (const std::string& define : cpp.defines) words += " -D " + ShellQuote(define);
  for (const std::string& glob : cpp.excludes) words += " --exclude " + ShellQuote(glob);
  return cpp.release.empty() ? words : words + " --tf " + ShellQuote(cpp.release);
}

Sources SourceArguments::Open() const {
  SourceOptions options = Options();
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
  SourceOptions options = Options();
  options.cpp.on_finding = [&findings](Finding finding) { findings.Add(std::move(finding)); };
  return Sources(std::move(options));
}

}  // namespace opcompat
