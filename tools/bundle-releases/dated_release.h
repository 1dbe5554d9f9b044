#pragma once

#include <vector>

#include "base/tsv.h"
#include "proto/release.pb.h"

namespace opcompat {

// The tables that data/README.md describes.
struct DateTables {
  std::vector<TsvRow> dates{}, undated{};
};

// Derives the release of a row of dated.tsv from `measured`, which is sorted oldest first.
pb::ReleaseRecord DeriveRelease(const TsvRow& row, const DateTables& tables,
                                const std::vector<pb::ReleaseRecord>& measured);

}  // namespace opcompat
