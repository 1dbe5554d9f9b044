#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/kernels/verify.h"
#include "kernels/case_file.h"
#include "verify/real/baseline_backend.h"
#include "verify/verify.h"

namespace opcompat {

// The real libraries of `verify --runtime`, started in one mode.
class RuntimeUnderTest {
 public:
  // Throws Error if a library cannot be loaded, or lacks the device or the mode.
  RuntimeUnderTest(const Workspace& workspace, const VerifyRequest& request, Mode mode);

  RuntimeBackend& kernels() { return kernels_; }

  // Sets all in `options` that depends on the libraries, and decides which ops may run. `cases` are
  // those of the user's case files. This object and `options` must outlive the run.
  void Configure(VerifyOptions& options, const std::vector<RecordedCase>& cases);

  // Moves each finding about an op of the user's own libraries from TensorFlow's file to theirs.
  void PlaceFindings(Findings& findings) const;

  // Returns, for example, "the CPU kernels of TensorFlow 2.19.1, against 2.9.1".
  std::string Describe() const;

  // Returns sentences about what the run left out, and about crashes that no call explains.
  std::vector<std::string> Notes() const;

 private:
  std::string ReplayArguments(const VerifyOptions& options) const;

  const Workspace& workspace_;
  const VerifyRequest& request_;
  Mode mode_;
  RuntimeBackend kernels_;
  std::optional<BaselineBackend> baseline_;
};

}  // namespace opcompat
