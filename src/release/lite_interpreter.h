#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "release/fact.h"

namespace opcompat {

namespace pb {
class LiteInterpreter;
class LiteOp;
}  // namespace pb

struct Release;

// What is known about the TFLite interpreter of a release. It points into the release's record.
struct LiteFacts {
  // A property of the whole interpreter: an accessor of pb::LiteInterpreter.
  using Feature = bool (pb::LiteInterpreter::*)() const;

  Fact<const pb::LiteInterpreter*> measured{};

  // Whether the Python package has an interpreter at all.
  Support Exists() const;
  Support Has(Feature feature) const;
  Support HasType(int type) const;
  Support HasOp(int code) const;
  Support HasVersion(int code, int version) const;
  Support HasCustomOp(std::string_view name) const;
  // Whether the op's probe with this key (see lite_kernel.h) failed. kNo is no
  // promise, since not every op and type has a probe.
  Support RefusesKernel(int code, std::string_view key) const;

  // The versions of the op that it certainly has, and those that it may have too. Both ascend.
  struct Versions {
    std::vector<int> certain{}, possible{};
    bool operator==(const Versions&) const = default;
  };
  Versions VersionsOf(int code) const;
};

// Maps the code of each builtin op that some of the releases know to its name.
std::map<int, std::string> LiteOpNames(const std::vector<const Release*>& releases);

// "version 3", "versions 1 to 4", "versions 1, 2 and 5". The versions must ascend.
std::string DescribeLiteVersions(const std::vector<int>& versions);

}  // namespace opcompat
