// Ops that bring values into a graph: placeholders, random numbers, files and strings.

#include "kernels/shapes/shape_record.h"

namespace opcompat::kernels {
namespace {

// Up to GraphDef version 21, a scalar shape also stood for an unknown one.
Shapes PlaceholderShape(const RuleContext& context) {
  const MaybeShape shape = context.ShapeAttr("shape");
  return {context.producer() <= 21 && shape == Shape{} ? std::nullopt : shape};
}

// There is one name for each tensor that is saved.
Shapes SaveAtImport(const RuleContext& context) {
  for (const int input : {1, 2}) {
    MergeSizes(context.WithRank(input, 1)[0], context.input_count() - 3,
               "the length of " + context.Name(input) + " and the number of tensors");
  }
  return {};
}

Shapes SubstrAtImport(const RuleContext& context) {
  return {BroadcastAtImport(context.shape(0), context.shape(1))};
}

// The outputs are the indices, values and shapes of the sparse features, and then the dense ones.
Shapes ParsedExamples(const RuleContext& context) {
  const OpNode& node = context.node();
  const MaybeShape& batch = context.shape(0);
  if (!batch) return {};
  const int sparse = node.Find("sparse_types")->list().type_size();
  const Shapes dense = context.ShapeListAttr("dense_shapes");
  if (std::ssize(dense) != node.Find("Tdense")->list().type_size() ||
      node.TensorCount(node.op->output_arg(0)) != sparse) {
    return {};
  }
  const std::int64_t rank = RankOf(*batch) + 1;
  Shapes outputs(sparse, Shape{kUnknownSize, rank});
  outputs.insert(outputs.end(), sparse, Shape{kUnknownSize});
  outputs.insert(outputs.end(), sparse, Shape{rank});
  for (const MaybeShape& shape : dense) {
    outputs.push_back(shape ? MaybeShape(Chain(*batch, *shape)) : std::nullopt);
  }
  return outputs;
}

}  // namespace

ShapeRecords InputShapes() {
  return {
      {"Placeholder", {"", PlaceholderShape}},
      {"FakeParam PlaceholderV2", {"-> @shape"}},
      {"PlaceholderWithDefault", {"@shape -> @shape"}, {{"-> @shape"}}},

      InBothStages("RandomStandardNormal RandomUniform TruncatedNormal", {"~s -> s"}),
      InBothStages("RandomUniformInt", {"~s [] [] -> s"}),
      InBothStages("RandomGamma", {"~s a -> [s...,a...]"}),
      InBothStages("Multinomial", {"[n,?] []=[k] -> [n,k]"}),
      {"RandomShuffle StatelessShuffle", {"-> #0"}},
      {"RandomPoissonV2", {"~s r -> [s...,r...]"}},
      {"RngReadAndSkip", {"? [] [] -> [3]"}},
      {"SerializeTensor StatelessRandomGetAlg Timestamp", {"-> []"}},
      InBothStages("StatelessRandomNormal StatelessRandomUniform StatelessTruncatedNormal",
                   {"~s [2] -> s"}),
      InBothStages("StatelessRandomUniformInt", {"~s [2] [] [] -> s"}),
      InBothStages("StatelessMultinomial", {"[n,?] []=[k] [2] -> [n,k]"}),
      {"StatelessRandomNormalV2 StatelessRandomUniformV2 StatelessTruncatedNormalV2",
       {"~s [1] [?] [] -> s"}},
      {"StatelessRandomUniformIntV2", {"~s [1] [?] [] [] [] -> s"}},
      InBothStages("StatelessRandomGetKeyCounter", {"[2] -> [1] [2]"}),

      {"ReadFile ShardedFilename", {"[] [] [] -> []"}},
      {"SaveV2", {"[]", SaveAtImport}},
      {"RestoreV2", {"[] [n] [n] -> ?"}},
      {"MergeV2Checkpoints", {"[?] []"}},
      {"ParseExample", {"[?]", ParsedExamples}},
      {"ParseExampleV2", {"[]|[?] []|[?]", ParsedExamples}},
      {"ParseSingleExample", {"[]", ParsedExamples}},
      {"DecodeCSV", {"s -> s"}},
      {"Fingerprint", {"[n,...] [] -> [n,?]"}},
      {"Print", {"-> #0"}},
      {"PrintV2", {"[]"}},
      {"DecodeWav", {"[] -> [@desired_samples,@desired_channels] []"}},
      {"AudioSpectrogram", {"[?,c] -> [c,?,?]"}},
      {"Mfcc", {"[c,n,?] [] -> [c,n,@dct_coefficient_count]"}},
      {"CTCGreedyDecoder", {"[?,n,?] [n] -> [?,2] [?] [2] [n,1]"}},
      {"CTCBeamSearchDecoder", {"[?,n,?] [n] -> [?,2] [?] [2] [n,@top_paths]"}},

      {"AsString DecodeBase64 EncodeBase64 StaticRegexFullMatch StaticRegexReplace StringLength "
       "StringLower StringStrip StringToHashBucket StringToHashBucketFast StringToHashBucketStrong "
       "StringToNumber StringUpper",
       {"-> #0"}},
      InBothStages("RegexFullMatch RegexReplace", {"? [] [] -> #0"}),
      {"DecodePaddedRaw DecodeRaw", {"s -> [s...,?]"}},
      {"StringFormat", {"-> []"}},
      {"StringJoin", {"", LikeKernel}},
      {"StringNGrams", {"[?] [n] -> [?] [n]"}},
      {"StringSplit StringSplitV2", {"[?] [] -> [?,2] [?] [2]"}},
      {"Substr", {"? p p", SubstrAtImport}},
      {"UnicodeDecode UnicodeDecodeWithOffsets", {"-> [?] [?] [?]"}},
      {"UnicodeEncode", {"[?] [?]", OutputsOfKernel}},
  };
}

}  // namespace opcompat::kernels
