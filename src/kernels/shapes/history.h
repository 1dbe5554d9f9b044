#pragma once

#include <string_view>
#include <vector>

// How TensorFlow's checks of shapes have grown. The shape records describe 2.19.1. A release is
// named by its GraphDef version, and a change is dated by the first measured release that has it.
namespace opcompat::kernels {

inline constexpr int kSince1_10 = 26;
inline constexpr int kSince1_14 = 38;
inline constexpr int kSince2_4 = 561;
inline constexpr int kSince2_9 = 1087;
inline constexpr int kSince2_15 = 1645;
inline constexpr int kSince2_19 = 2129;

// The import infers shapes inside the functions that a graph calls.
inline constexpr int kInfersCallsSince = kSince1_14;
// A called function sees the values of its constant arguments.
inline constexpr int kPassesConstantsSince = kSince2_4;
// The output of Shape, Rank or Size counts as a constant even for the node that reads it directly.
inline constexpr int kReadsShapesAsValuesSince = kSince2_15;
// One size is read from a shape of which others are unknown.
inline constexpr int kReadsOneSizeSince = kSince2_15;
// Partly known sizes pass through Cast and StridedSlice.
inline constexpr int kSlicesSizesSince = kSince2_4;

// The ops, with spaces between them, whose records are too strong for the releases before `since`.
// bench/shapes-by-op finds them when it is given the library of the measured release before it.
struct ShapeChange {
  int since;
  std::string_view import_refuses_more{};
  std::string_view import_infers_more{};
  std::string_view kernel_refuses_more{};
};

// Oldest first.
std::vector<ShapeChange> ShapeChanges();

}  // namespace opcompat::kernels
