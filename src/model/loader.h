#pragma once

#include <bitset>
#include <string>
#include <string_view>

#include "release/runtimes.h"

namespace opcompat {

class LoaderSet {
 public:
  LoaderSet(std::initializer_list<Loader> loaders = {}) {
    for (const Loader loader : loaders) Add(loader);
  }
  static LoaderSet All() { return {Loader::kPython, Loader::kSession, Loader::kServing}; }

  void Add(Loader loader) { bits_.set(static_cast<std::size_t>(loader)); }
  void Add(const LoaderSet& more) { bits_ |= more.bits_; }
  bool Has(Loader loader) const { return bits_.test(static_cast<std::size_t>(loader)); }
  bool empty() const { return bits_.none(); }
  bool operator==(const LoaderSet&) const = default;
  LoaderSet Others() const;

  // "python and session".
  std::string Describe(std::string_view conjunction = "and") const;

 private:
  std::bitset<kLoaders.size()> bits_;
};

}  // namespace opcompat
