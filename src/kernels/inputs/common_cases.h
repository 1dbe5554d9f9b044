#pragma once

#include "kernels/inputs/case_set.h"

// Cases that the ops of several families share.
namespace opcompat::inputs {

// Neither is a multiple of any vector width, so both the vector loop and its tail run.
inline constexpr std::int64_t kShort = 67, kLong = 515;

Input VectorOf(const std::vector<judge::Number>& values);

void UnaryCases(CaseSet& cases);

// UnaryCases, and the numbers around each edge, pole, root and branch point of the op's function.
Recipe UnaryCasesAround(std::vector<judge::Number> points);

// For a binary elementwise op: each of `firsts` with each of `seconds`.
void AddAllPairs(CaseSet& cases, const std::vector<judge::Number>& firsts,
                 const std::vector<judge::Number>& seconds);

void SameShapeCases(CaseSet& cases);

void BinaryCases(CaseSet& cases);

Input EdgeData(Shape shape);

// For an op whose one input may have any of these shapes.
Recipe ForShapes(const std::vector<Shape>& shapes);

// More ones than half or bfloat16 can count, one by one.
inline constexpr std::int64_t kManyOnes = 4096;
// More terms than the largest half, for a count or a sum that overflows where the result does not.
inline constexpr std::int64_t kBeyondHalf = 70000;
// No binary format holds this exactly, so a long sum of it drifts in a narrow accumulator.
inline constexpr judge::Real kInexactTerm = 0.3L;

// For an op that takes a start, a limit and a step: very wide ranges and very long ones.
void AddHardRanges(CaseSet& cases);

// `segments` runs of `length` equal ids, from 0 up.
Input SegmentRuns(std::int64_t segments, std::int64_t length);

}  // namespace opcompat::inputs
