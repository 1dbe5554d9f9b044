#pragma once

#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "release/behaviour.h"
#include "release/contents.h"
#include "release/lite_interpreter.h"

namespace opcompat {

enum class Device { kCpu, kGpu };

// The name that kernels are registered under.
inline std::string_view DeviceName(Device device) { return device == Device::kCpu ? "CPU" : "GPU"; }

// A value for some of an op's type attrs.
using AttrDtypes = std::span<const std::pair<std::string, pb::DataType>>;

struct Release;

// Where a release's answers about the kernels of one device come from.
struct KernelEvidence {
  // The releases whose lists must agree: the release itself, the two neighbours of a dated release,
  // or the bundled GPU build. If there are none, no kernel is known.
  std::vector<const Release*> lists{};
  // Empty for the release's own list. Otherwise a report must say that the answer comes from this,
  // such as "the GPU build of tf:2.14.0".
  std::string borrowed_from{};
};

// One build of TensorFlow: a bundled release, or one that a user captured.
struct Release {
  enum class Origin {
    // Measured in a Python package.
    kPython,
    // Measured in a C library.
    kLibrary,
    // Read from a source tree. Its behaviour is that of the release `behaviour_from`.
    kSource,
    // Derived from its measured neighbours and the dates of changes.
    kDated,
  };

  // The name that selects it on the command line: "tf:2.19.1", or the path of its file.
  std::string label{};
  // As the build spells it: "2.19.1", "2.21.0-dev20250101".
  std::string version{};
  VersionNumber number{};
  Origin origin = Origin::kPython;
  std::string behaviour_from{};

  // If the version is not known, this is the least that it can be.
  int graph_def_version = 0;
  bool is_graph_def_version_known = true;
  int min_consumer = 0;
  int min_producer = 0;
  // True if graph import ignores an attr that the op does not declare, instead of failing.
  bool ignores_unknown_attrs = false;
  Behaviour behaviour{};
  LiteFacts lite{};

  std::shared_ptr<const ReleaseContents> contents{};
  // The ops that only the Python package loads. A server or a language binding lacks them.
  std::set<std::string, std::less<>> python_only_ops{};
  // The ops that the source code does not show, and that are assumed to be as in a measured
  // release.
  std::set<std::string, std::less<>> assumed_ops{};
  KernelEvidence cpu_kernels{}, gpu_kernels{};

  bool is_dated() const { return origin == Origin::kDated; }
  // Returns null if the release lacks the op. For a dated release, see OpEntry::unknown.
  const OpEntry* FindOp(std::string_view name) const { return contents->FindOp(name); }

  const KernelEvidence& KernelsFor(Device device) const {
    return device == Device::kCpu ? cpu_kernels : gpu_kernels;
  }
  // Whether a kernel of `op` that can be selected on `device` takes all of `dtypes`. A borrowed
  // list says nothing about an op or a dtype that its own release does not declare.
  Support HasKernel(Device device, std::string_view op, AttrDtypes dtypes = {}) const;

  // The sentence that a report must have about a dated release or a source tree. Empty otherwise.
  std::string Caveat() const;
};

// Returns the caveat of one or more dated releases, given their labels.
std::string DatedCaveat(const std::vector<std::string>& labels);

}  // namespace opcompat
