#include "kernels/ops/image/crop_cases.h"

#include <algorithm>
#include <limits>

#include "kernels/inputs/common_cases.h"
#include "kernels/inputs/random_inputs.h"
#include "kernels/ops/image/image_cases.h"

namespace opcompat::inputs {
namespace {

struct CropProblem {
  Input images, boxes, indices, gradient;
};

CropProblem OneBox(Input images, std::initializer_list<judge::Real> box, std::int64_t height,
                   std::int64_t width) {
  const Input gradient = Data({1, height, width, images.shape[3]});
  return {std::move(images), Matrix(4, box), Vector({0}), gradient};
}

// A box of the whole image, at the first size at which the steps between samples add up in float to
// less (-1) or more (1) than the image's width.
CropProblem WholeImage(int side) {
  constexpr std::int64_t kWidth = 8;
  const auto rounds_to_side = [&](std::int64_t steps) {
    const float length = kWidth - 1, step = length / static_cast<float>(steps);
    const float end = step * static_cast<float>(steps);
    return side < 0 ? end < length : end > length;
  };
  std::int64_t steps = 1;
  while (steps < kLong && !rounds_to_side(steps)) ++steps;
  return OneBox(Data({1, 1, kWidth, 1}), {0, 0, 1, 1}, 1, steps + 1);
}

CropProblem InnerBox(Input images) {
  return OneBox(std::move(images), {0.1L, 0.2L, 0.8L, 0.9L}, 3, 4);
}

std::vector<CropProblem> CropProblems(CaseSet& cases) {
  std::vector<CropProblem> problems{
      InnerBox(Data({1, 2, 2, 1})),
      InnerBox(Data({1, 3, 4, 1}, Fill::kWide)),
      // Boxes that are flipped or reach outside, of which two are in one image.
      {Data({3, 4, 5, 2}), UniformValues(cases, {3, 4}, -0.25L, 1.25L), Vector({2, 0, 2}),
       Data({3, 3, 2, 2})},
      OneBox(Data({1, 1, 3, 19}), {0.25L, 0.1L, 0.5L, 0.7L}, 2, 1),
      // Samples on pixels, halfway between them, on the edges, and just outside the edges.
      OneBox(Data({1, 3, 5, 1}), {0, -0.25L, 1, 0.125L}, 5, 4),
      OneBox(Data({1, 3, 3, 1}), {-0x1p-22L, 0.5L, 1, 1 + 0x1p-22L}, 2, 2),
      OneBox(Data({1, 4, 4, 1}), {1, 1 / 3.0L, 0, 0.5L}, 3, 2),
      OneBox(Data({1, 2, 2, 1}), {0.5L, 1e20L, 0.5L, 1e30L}, 1, 2),
      {Data({1, 2, 2, 1}), Data({0, 4}), Data({0}), Data({0, 2, 2, 1})},
      {Data({1, 2, 2, 1}), Matrix(4, {0, 0, 1, 1}), Vector({1}), Data({1, 2, 2, 1})},
      {Data({1, 2, 2, 1}), Matrix(4, {0, 0, 1, 1}), Vector({-1}), Data({1, 2, 2, 1})},
      {Data({1, 2, 2, 1}), Matrix(4, {0, 0, 1, 1}), Vector({0, 0}), Data({1, 2, 2, 1})},
      OneBox(Data({1, 2, 2, 1}), {0, 0, 1, 1}, 0, 2),
  };
  for (const int side : {-1, 1}) problems.push_back(WholeImage(side));
  return problems;
}

std::vector<Attrs> CropMethods() { return {{}, {{"method", "nearest"}}}; }

}  // namespace

void CropCases(CaseSet& cases) {
  std::vector<Attrs> variants = CropMethods();
  variants[1].emplace_back("extrapolation_value", -2.5F);
  std::vector<CropProblem> problems = CropProblems(cases);
  for (const Input& hard : HardImages(cases.dtype(), {1, 3, 4, 1}))
    problems.push_back(InnerBox(hard));
  const auto add = [&](const CropProblem& problem, const Attrs& attrs) {
    const Shape& shape = problem.gradient.shape;
    cases.Add({problem.images, problem.boxes, problem.indices, SizesInput({shape[1], shape[2]})},
              attrs);
  };
  for (const Attrs& attrs : variants) {
    for (const CropProblem& problem : problems) add(problem, attrs);
  }
  for (const float fill : {0.3F, std::numeric_limits<float>::infinity()}) {
    add(OneBox(Data({1, 2, 2, 1}), {-0.5L, 0.25L, 0.75L, 1.5L}, 3, 3),
        {{"extrapolation_value", fill}});
  }
}

void CropGradImageCases(CaseSet& cases) {
  std::vector<CropProblem> problems = CropProblems(cases);
  for (const Input& hard : HardImages(pb::DT_FLOAT, {1, 2, 3, 1})) {
    problems.push_back(
        {Data({1, 3, 4, 1}), Matrix(4, {0.1L, 0.2L, 0.8L, 0.9L}), Vector({0}), hard});
  }
  for (const Attrs& attrs : CropMethods()) {
    for (const CropProblem& problem : problems) {
      cases.Add(
          {problem.gradient, problem.boxes, problem.indices, SizesInput(problem.images.shape)},
          attrs);
    }
  }
  const Input one_pixel = Vector({1, 1, 1, 1});
  AddPlaneSums(cases, [=](auto height, auto width, auto term) {
    return Sample{
        {Constant({1, height, width, 1}, term), Matrix(4, {0, 0, 1, 1}), Vector({0}), one_pixel}};
  });
  cases.AddLongSums([=](auto count, auto term) {
    const std::int64_t boxes = std::min(count, kManyOnes);
    return Sample{{Constant({boxes, 1, count / boxes, 1}, term), Constant({boxes, 4}, 0),
                   Constant({boxes}, 0), one_pixel},
                  {{"method", "nearest"}}};
  });
}

void CropGradBoxesCases(CaseSet& cases) {
  for (const CropProblem& problem : CropProblems(cases)) {
    cases.Add({problem.gradient, problem.images, problem.boxes, problem.indices});
  }
  // The sums are floats whatever the dtype of the images, so they need not be longer in a narrow
  // one.
  for (const Shape& shape : std::vector<Shape>{{1, kLong, 1, 1}, {1, 1, kLong, 1}}) {
    cases.Add({Constant(shape, kInexactTerm), Values({1, 2, 2, 1}, {0, 1, 2, 4}),
               Matrix(4, {0.25L, 0.25L, 0.75L, 0.75L}), Vector({0})});
  }
}

}  // namespace opcompat::inputs
