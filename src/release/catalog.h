#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "release/release.h"
#include "release/runtimes.h"

namespace opcompat {

// The release that a spelling selects.
struct NamedRelease {
  const Release* release = nullptr;
  // The release's label, or the spelling of a named runtime, such as "serving:2.8".
  std::string label{};
  // Only a named runtime has one.
  std::optional<Loader> loader{};
  // See NamedRuntime.
  std::vector<std::string> packages{};
  // Sentences that a report about it must have: that another patch version answers, that the
  // release is dated, and so on.
  std::vector<std::string> notes{};

  // False for a build that lacks the ops that only the Python package loads.
  bool HasPythonPackage() const {
    return release->origin != Release::Origin::kLibrary &&
           loader.value_or(Loader::kPython) == Loader::kPython;
  }
};

// The bundled releases, and the release files that have been read. For one thread at a time.
class Catalog {
 public:
  Catalog();
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;

  // The bundled releases, measured and dated, oldest first.
  const std::vector<Release>& all() const { return bundled_; }
  const Release& NewestMeasured() const;

  // Accepts "2.15" or "2.15.1", with or without "tf:", and a named runtime such as "serving:2.8".
  // Throws if no bundled release has that minor version.
  NamedRelease Find(std::string_view spelling) const;

  // Parses the bytes of a release file. The release lives as long as the catalog.
  NamedRelease AddFile(std::string_view bytes, const std::string& label);

 private:
  const Release& FindMinorVersion(const VersionNumber& version, std::string_view subject) const;
  void DeriveFromNeighbours(Release& dated) const;
  void BorrowGpuKernels(Release& release) const;

  std::vector<Release> bundled_;
  std::deque<Release> files_;
  const Release* gpu_build_ = nullptr;
};

// Returns true for "tf:..." and for a named runtime, and false for the path of a release file.
bool IsReleaseSpelling(std::string_view spelling);

// Returns the ops of a release file, for callers that need nothing else.
std::vector<OpEntry> OpsOfReleaseFile(std::string_view bytes, const std::string& label);

}  // namespace opcompat
