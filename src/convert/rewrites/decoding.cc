#include "convert/rewrites/partitions.h"

namespace opcompat {
namespace {

using namespace idioms;

// DecodeBmp cannot add or drop channels. Grey is repeated, and a missing alpha is opaque.
Value DecodeBitmap(NodeBuilder& b, const Value& file, std::int64_t channels) {
  if (channels < 3) return b.Add("DecodeBmp", {file}, {{"channels", IntAttr(channels)}});
  const Value image = b.Add("DecodeBmp", {file}), own = SizeOf(b, image, -1);
  const Value opaque = Filled(b, {SizesOf(b, image, 0, -1), b.Int(1)}, b.Scalar(image.dtype, 255));
  Values sources{b.Add("Minimum", {b.Ints({0, 1, 2}), b.Add("Sub", {own, b.Int(1)})})};
  if (channels == 4) sources.push_back(b.Add("Minimum", {own, b.Int(3)}));
  return Gathered(b, Joined(b, {image, opaque}, 2), VectorOf(b, sources), 2);
}

// The first bytes of the file choose one of four decoders.
Values DecodeByFormat(const OldNode& n, NodeBuilder& b) {
  const pb::DataType dtype = n.Type("dtype");
  DeclineUnless(dtype != pb::DT_UINT16, "it decodes to uint16");
  const std::int64_t channels = n.Int("channels");
  Value other = n.in(0);
  const auto take = [&](const std::string& magic) {
    const Value start = b.Add("Substr", {n.in(0), b.Int(0), b.Int(std::ssize(magic))});
    const Values sides = b.AddAll("Switch", {other, b.Add("Equal", {start, b.Text(magic)})});
    other = sides[0];
    return sides[1];
  };
  Value frames = b.Add("DecodeGif", {take("GIF")});
  if (!n.Bool("expand_animations")) frames = Gathered(b, frames, b.Int(0));
  const AttrMap as_png{{"channels", IntAttr(channels)},
                       {"dtype", TypeAttr(dtype == pb::DT_FLOAT ? pb::DT_UINT16 : dtype)}};
  Values images{frames, DecodeBitmap(b, take("BM"), channels),
                b.Add("DecodePng", {take("\x89PNG")}, as_png),
                b.Add("DecodeJpeg", {other}, {{"channels", IntAttr(channels)}})};
  for (Value& image : images) {
    if (dtype != pb::DT_FLOAT) break;
    const Value unit = b.Scalar(dtype, 1.0L / (image.dtype == pb::DT_UINT8 ? 255 : 65535));
    image = b.Add("Mul", {CastTo(b, image, dtype), unit});
  }
  return {b.Add("Merge", std::move(images))};
}

Values KeysIn(NodeBuilder& b, const Value& keys, int count) {
  return count == 0 ? Values() : b.AddAll("Unpack", {keys}, {{"num", IntAttr(count)}});
}

// ParseExample takes each key as an input of its own, and only a batch of examples. A ragged
// feature is parsed as a sparse one.
Values ParseWithSeparateKeys(const OldNode& n, NodeBuilder& b) {
  constexpr std::ptrdiff_t kFirstDefault = 5;
  pb::AttrValue sparse_types = n.Attr("sparse_types");
  const auto& split_types = n.Attr("ragged_split_types").list().type();
  const int sparse = sparse_types.list().type_size(), ragged = split_types.size();
  const int dense = n.Attr("Tdense").list().type_size(), all_sparse = sparse + ragged;
  sparse_types.mutable_list()->MergeFrom(n.Attr("ragged_value_types").list());
  DeclineUnless(sparse_types.list().type_size() == all_sparse,
                "its lists of dtypes differ in length");
  const bool is_single = KnownRank(n.in(0), "the serialized examples") == 0;
  DeclineUnless(!is_single || ragged == 0, "it parses ragged features of a single example");

  Values inputs{Flattened(b, n.in(0)), Flattened(b, n.in(1))};
  for (const Values& keys :
       {KeysIn(b, n.in(2), sparse), KeysIn(b, n.in(4), ragged), KeysIn(b, n.in(3), dense)}) {
    inputs.insert(inputs.end(), keys.begin(), keys.end());
  }
  inputs.insert(inputs.end(), n.inputs().begin() + kFirstDefault, n.inputs().end());
  const Values parsed = b.AddLike(n, "ParseExample", std::move(inputs),
                                  {{"Nsparse", IntAttr(all_sparse)},
                                   {"Ndense", IntAttr(dense)},
                                   {"sparse_types", sparse_types}});

  const auto indices = parsed.begin(), values = indices + all_sparse, shapes = values + all_sparse;
  Values outputs;
  for (const auto part : {indices, values, shapes})
    outputs.insert(outputs.end(), part, part + sparse);
  outputs.insert(outputs.end(), shapes + all_sparse, parsed.end());
  for (int i = 0; is_single && i < sparse; ++i) {
    outputs[i] = Gathered(b, indices[i], b.Ints({1}), 1);
    outputs[2 * sparse + i] = PartOf(b, shapes[i], 1);
  }
  for (int i = 3 * sparse; is_single && i < 3 * sparse + dense; ++i) {
    outputs[i] = b.Add("Squeeze", {outputs[i]}, {{"squeeze_dims", IntListAttr({0})}});
  }
  outputs.insert(outputs.end(), values + sparse, shapes);
  for (int i = 0; i < ragged; ++i) {
    const Value row_ids = Gathered(b, CastTo(b, indices[sparse + i], pb::DT_INT32), b.Int(0), 1);
    outputs.push_back(CastTo(b, SplitsOfRowIds(b, row_ids, b.Add("Size", {n.in(0)})),
                             static_cast<pb::DataType>(split_types[i])));
  }
  return outputs;
}

}  // namespace

Rewrites DecodingRewrites() {
  return {
      {"DecodeImage", "replaced with a decoder for each format", Exactness::kWithinRounding,
       DecodeByFormat},
      {"ParseExampleV2", "replaced with ParseExample", Exactness::kExact, ParseWithSeparateKeys},
  };
}

}  // namespace opcompat
