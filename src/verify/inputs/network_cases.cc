#include "verify/inputs/case_set.h"

namespace opcompat::inputs {
namespace {

// One way to slide a filter of 3 rows and 2 columns, or a pool of that size, over an image.
struct Slide {
  Shape image;
  // The rows and columns that come out.
  Shape places;
  Attrs attrs;
  bool is_channels_first = false;
};

std::vector<Slide> Slides() {
  const Attr dense{"strides", Shape{1, 1, 1, 1}}, strided{"strides", Shape{1, 2, 2, 1}};
  const Attr valid{"padding", "VALID"}, same{"padding", "SAME"};
  const Attr margins{"explicit_paddings", Shape{0, 0, 2, 0, 0, 1, 0, 0}};
  return {
      {{1, 4, 4, 2}, {2, 3}, {dense, valid}},
      {{2, 4, 3, 9}, {4, 3}, {dense, same}},
      {{1, 6, 5, 2}, {3, 3}, {strided, same}},
      {{1, 6, 5, 1}, {2, 2}, {strided, valid}},
      {{1, 3, 3, 2}, {3, 3}, {dense, {"padding", "EXPLICIT"}, margins}},
      {{1, 5, 4, 2}, {5, 4}, {dense, same, {"dilations", Shape{1, 2, 2, 1}}}},
      {{1, 2, 4, 3}, {2, 2}, {dense, valid, {"data_format", "NCHW"}}, true},
      {{0, 4, 4, 2}, {2, 3}, {dense, valid}},
  };
}

Shape FilterFor(const Slide& slide) {
  return {3, 2, slide.image[slide.is_channels_first ? 1 : 3], 2};
}

void ConvolutionCases(CaseSet& cases) {
  for (const Slide& slide : Slides()) {
    for (const Fill fill : {Fill::kOrdinary, Fill::kWhole}) {
      cases.Add({Data(slide.image, fill), Data(FilterFor(slide), fill)}, slide.attrs);
    }
  }
  const Attrs plain = Slides()[0].attrs;
  cases.Add({Data({1, 2, 3, 19}), Data({1, 1, 19, 3})}, plain);
  cases.Add({Data({1, 4, 4, 3}), Data({3, 2, 2, 2})}, plain);
}

void InputGradientCases(CaseSet& cases) {
  for (const Slide& slide : Slides()) {
    const Shape gradient = judge::Inserted(judge::Inserted(slide.places, 0, slide.image[0]),
                                           slide.is_channels_first ? 1 : 3, 2);
    const Input sizes = Values({4}, {slide.image.begin(), slide.image.end()});
    for (const Fill fill : {Fill::kOrdinary, Fill::kWhole}) {
      cases.Add({sizes, Data(FilterFor(slide), fill), Data(gradient, fill)}, slide.attrs);
    }
  }
}

void PoolCases(CaseSet& cases) {
  for (Slide& slide : Slides()) {
    // No pool has dilations, and only MaxPool has explicit padding.
    if (!std::ranges::all_of(slide.attrs, [&](const Attr& attr) { return cases.Allows(attr); }))
      continue;
    slide.attrs.emplace_back("ksize",
                             slide.is_channels_first ? Shape{1, 1, 3, 2} : Shape{1, 3, 2, 1});
    for (const Fill fill : {Fill::kOrdinary, Fill::kWhole}) {
      cases.Add({Data(slide.image, fill)}, slide.attrs);
    }
  }
}

void SoftmaxCases(CaseSet& cases) {
  for (const Shape& shape : std::vector<Shape>{{2, 4}, {3, 67}, {2, 2, 3}, {1, 1}, {0, 3}}) {
    cases.Add({Data(shape)});
  }
  // These overflow unless the largest is subtracted first.
  cases.Add({Matrix(3, {1000, 1004, 996, -1000, -1004, -996})});
}

void NormalizationCases(CaseSet& cases) {
  cases.Add({Data({1, 2, 2, 19})});
  for (const float beta : {0.5F, 0.75F, 1.0F}) {
    cases.Add({Data({2, 1, 2, 5})},
              {{"depth_radius", 1}, {"bias", 2.0F}, {"alpha", 0.25F}, {"beta", beta}});
  }
  cases.Add({Data({2, 3})});
}

void ResizeCases(CaseSet& cases) {
  for (const Attrs& attrs :
       std::vector<Attrs>{{}, {{"align_corners", true}}, {{"half_pixel_centers", true}}}) {
    cases.Add({Data({1, 2, 3, 1}), Vector({4, 5})}, attrs);
    cases.Add({Data({2, 5, 4, 3}), Vector({3, 2})}, attrs);
    cases.Add({Data({1, 3, 1, 2}), Vector({1, 3})}, attrs);
  }
  cases.Add({Data({1, 2, 2, 1}), Vector({2, 2})});
  cases.Add({Data({1, 2, 2, 1}), Vector({0, 2})});
}

}  // namespace

void AddNetworkRecipes(Recipes& recipes) {
  SetRecipe(recipes, {"Conv2D", "DepthwiseConv2dNative"}, ConvolutionCases);
  recipes["Conv2DBackpropInput"] = InputGradientCases;
  SetRecipe(recipes, {"AvgPool", "MaxPool"}, PoolCases);
  SetRecipe(recipes, {"LogSoftmax", "Softmax"}, SoftmaxCases);
  recipes["LRN"] = NormalizationCases;
  SetRecipe(recipes, {"ResizeBilinear", "ResizeNearestNeighbor"}, ResizeCases);
}

}  // namespace opcompat::inputs
