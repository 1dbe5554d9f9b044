#include "kernels/inputs/slides.h"

namespace opcompat::inputs {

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

}  // namespace opcompat::inputs
