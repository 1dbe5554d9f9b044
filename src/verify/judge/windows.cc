#include <algorithm>
#include <optional>

#include "verify/judge/arithmetic.h"
#include "verify/judge/definitions.h"

namespace opcompat::judge {
namespace {

// How a window slides over images. Every shape and index here is batch, row, column, channel.
class Sliding {
 public:
  // `window` is its rows and columns.
  Sliding(const OpNode& node, Shape image, Shape window)
      : image_(std::move(image)),
        window_(std::move(window)),
        strides_(Spatial(node, node.Ints("strides"))),
        dilations_(node.Find("dilations") != nullptr ? Spatial(node, node.Ints("dilations"))
                                                     : Index{1, 1}) {
    const std::string padding = node.String("padding");
    const Index explicit_pads = node.Ints("explicit_paddings");
    Require(explicit_pads.size() == (padding == "EXPLICIT" ? 8 : 0), "the paddings are wrong");
    for (const int axis : {0, 1}) {
      const std::int64_t size = image_[axis + 1], stride = strides_[axis];
      const std::int64_t span = (window_[axis] - 1) * dilations_[axis] + 1;
      std::int64_t before = 0, total = 0;
      if (padding == "SAME") {
        total = std::max<std::int64_t>(0, (size - 1) / stride * stride + span - size);
        before = total / 2;
      } else if (padding == "EXPLICIT") {
        const int first = 2 * (axis + (IsChannelsFirst(node) ? 2 : 1));
        before = explicit_pads[first];
        total = before + explicit_pads[first + 1];
      }
      if (size == 0 || window_[axis] == 0 || size + total < span)
        throw UnspecifiedCall("no window fits");
      before_.push_back(before);
      places_.push_back((size + total - span) / stride + 1);
    }
  }

  static bool IsChannelsFirst(const OpNode& node) {
    const std::string format = node.String("data_format", "NHWC");
    if (format != "NHWC" && format != "NCHW") throw UnspecifiedCall("an unknown layout");
    return format == "NCHW";
  }

  // The row and column of an attr that has a value for each dimension.
  static Index Spatial(const OpNode& node, const Index& values) {
    Require(values.size() == 4 && std::ranges::min(values) > 0, "an attr needs 4 positive values");
    const bool channels_first = IsChannelsFirst(node);
    if (values[0] != 1 || values[channels_first ? 1 : 3] != 1) throw UnspecifiedCall("not spatial");
    return channels_first ? Part(values, 2, 4) : Part(values, 1, 3);
  }

  Shape OutputShape(std::int64_t channels) const {
    return {image_[0], places_[0], places_[1], channels};
  }

  // Visits each pixel under the window at `place`, with its row and column in the window.
  void ForEachTap(const Index& place, std::int64_t channel,
                  const std::function<void(const Index& pixel, const Index& tap)>& visit) const {
    ForEachIndex(window_, [&](const Index& tap) {
      Index pixel{place[0], 0, 0, channel};
      for (const int axis : {0, 1}) {
        pixel[axis + 1] =
            place[axis + 1] * strides_[axis] + tap[axis] * dilations_[axis] - before_[axis];
      }
      if (IsInside(pixel, image_)) visit(pixel, tap);
    });
  }

 private:
  Shape image_, window_;
  Index strides_, dilations_, before_, places_;
};

Array ChannelsLast(const OpNode& node, const Array& images) {
  Require(images.rank() == 4, "an input must have rank 4");
  return Sliding::IsChannelsFirst(node) ? Transposed(images, {0, 2, 3, 1}) : images;
}

Array InLayoutOf(const OpNode& node, const Array& images) {
  return Sliding::IsChannelsFirst(node) ? Transposed(images, {0, 3, 1, 2}) : images;
}

Shape WindowOf(const Array& filter, const Shape& image) {
  Require(filter.rank() == 4, "the filter must have rank 4");
  if (filter.elements.empty()) throw UnspecifiedCall("an empty filter");
  Require(image[3] % filter.shape[2] == 0, "the filter has the wrong depth");
  if (image[3] != filter.shape[2]) throw UnspecifiedCall("a grouped convolution");
  return Part(filter.shape, 0, 2);
}

Array Convolution(const Call& call) {
  const Array input = ChannelsLast(call.node, call[0]), &filter = call[1];
  const Sliding sliding(call.node, input.shape, WindowOf(filter, input.shape));
  const auto element = [&](const Index& place) {
    Summation total(input.dtype);
    for (std::int64_t channel = 0; channel < input.shape[3]; ++channel) {
      sliding.ForEachTap(place, channel, [&](const Index& pixel, const Index& tap) {
        total.AddProduct(input.At(pixel).value,
                         filter.At({tap[0], tap[1], channel, place[3]}).value);
      });
    }
    return total.Sum();
  };
  return InLayoutOf(call.node, Build(input.dtype, sliding.OutputShape(filter.shape[3]), element));
}

Array DepthwiseConvolution(const Call& call) {
  const Array input = ChannelsLast(call.node, call[0]), &filter = call[1];
  const Sliding sliding(call.node, input.shape, WindowOf(filter, input.shape));
  const std::int64_t multiplier = filter.shape[3];
  const auto element = [&](const Index& place) {
    Summation total(input.dtype);
    sliding.ForEachTap(place, place[3] / multiplier, [&](const Index& pixel, const Index& tap) {
      total.AddProduct(input.At(pixel).value,
                       filter.At({tap[0], tap[1], pixel[3], place[3] % multiplier}).value);
    });
    return total.Sum();
  };
  const Shape shape = sliding.OutputShape(input.shape[3] * multiplier);
  return InLayoutOf(call.node, Build(input.dtype, shape, element));
}

Array ConvolutionInputGradient(const Call& call) {
  const Array &filter = call[1], gradient = ChannelsLast(call.node, call[2]);
  Shape image = IntegerVector(call[0]);
  if (image.size() == 2) throw UnspecifiedCall("only rows and columns are given");
  Require(image.size() == 4, "the input must have rank 4");
  if (Sliding::IsChannelsFirst(call.node)) image = {image[0], image[2], image[3], image[1]};
  std::vector<Summation> totals(NumElements(image), Summation(filter.dtype));
  const Sliding sliding(call.node, image, WindowOf(filter, image));
  Require(gradient.shape == sliding.OutputShape(filter.shape[3]), "the gradient's shape is wrong");
  ForEachIndex(gradient.shape, [&](const Index& place) {
    for (std::int64_t channel = 0; channel < image[3]; ++channel) {
      sliding.ForEachTap(place, channel, [&](const Index& pixel, const Index& tap) {
        totals[OffsetOf(pixel, image)].AddProduct(
            gradient.At(place).value, filter.At({tap[0], tap[1], channel, place[3]}).value);
      });
    }
  });
  const auto element = [&](const Index& pixel) { return totals[OffsetOf(pixel, image)].Sum(); };
  return InLayoutOf(call.node, Build(filter.dtype, image, element));
}

Definition Pooling(bool averages) {
  return Single([=](const Call& call) {
    const Array input = ChannelsLast(call.node, call[0]);
    const Sliding sliding(call.node, input.shape,
                          Sliding::Spatial(call.node, call.node.Ints("ksize")));
    const auto element = [&](const Index& place) {
      Summation total(input.dtype);
      std::optional<Element> largest;
      sliding.ForEachTap(place, place[3], [&](const Index& pixel, const Index&) {
        const Element& value = input.At(pixel);
        total.Add(value.value);
        largest = Larger(largest.value_or(value), value);
      });
      return averages ? total.Mean() : largest.value_or(Unspecified());
    };
    return InLayoutOf(call.node, Build(input.dtype, sliding.OutputShape(input.shape[3]), element));
  });
}

}  // namespace

void DefineWindowOps(Definitions& ops) {
  ops["Conv2D"] = Single(Convolution);
  ops["DepthwiseConv2dNative"] = Single(DepthwiseConvolution);
  ops["Conv2DBackpropInput"] = Single(ConvolutionInputGradient);
  ops["AvgPool"] = Pooling(true);
  ops["MaxPool"] = Pooling(false);
}

}  // namespace opcompat::judge
