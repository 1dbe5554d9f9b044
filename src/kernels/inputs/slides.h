#pragma once

#include "kernels/inputs/case_set.h"

// Cases for windows over images.
namespace opcompat::inputs {

// One way to slide a filter of 3 rows and 2 columns, or a pool of that size, over an image.
struct Slide {
  Shape image;
  // The rows and columns that come out.
  Shape places;
  Attrs attrs;
  bool is_channels_first = false;
};

std::vector<Slide> Slides();

}  // namespace opcompat::inputs
