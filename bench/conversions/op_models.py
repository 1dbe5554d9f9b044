"""Small functions of one float tensor, each of which uses ops, attrs or dtypes that old releases lack."""

from __future__ import annotations

from typing import Any, Callable, Dict, Optional, Sequence, Tuple

import numpy as np
import tensorflow as tf

Tensor = Any
Step = Callable[[Tensor], Tensor]
# The step, and the shape that it is traced with. A size of None is fed as 3.
Steps = Dict[str, Tuple[Step, Sequence[Optional[int]]]]

raw = tf.raw_ops
MATRIX = [None, 6]
IMAGE = [None, 8, 8, 4]
VOLUME = [None, 4, 6, 6, 4]


def weights(*shape: int) -> Tensor:
    return tf.constant(np.random.RandomState(len(shape)).uniform(-1, 1, shape), tf.float32)


def whole(x: Tensor, dtype: Any = tf.int32, scale: int = 5) -> Tensor:
    """Numbers from 0 up to `scale`, which is left out."""
    return tf.cast(tf.cast(tf.abs(x) * 997, tf.int32) % scale, dtype)


def words(x: Tensor) -> Tensor:
    return tf.gather(["a b", "b c a", "", "c", "d a a b"], whole(x[:, 0]))


def rows(x: Tensor) -> Tensor:
    return tf.ragged.boolean_mask(x, x > -0.3)


def in_dtype(dtype: Any, step: Step) -> Step:
    return lambda x: step(tf.cast(x, dtype) if dtype.is_floating else whole(x, dtype, 100))


def matrices() -> Steps:
    def einsum(equation: str, *shape: int) -> Step:
        return lambda x: tf.einsum(equation, x, weights(*shape))

    return {
        "einsum-dense": (einsum("abcd,de->abce", 4, 3), IMAGE),
        "einsum-heads": (einsum("abcd,cde->abe", 8, 4, 5), IMAGE),
        "einsum-ellipsis": (einsum("...d,de->...e", 4, 3), IMAGE),
        "einsum-batch": (lambda x: tf.einsum("abcd,aecd->acbe", x, x), IMAGE),
        "einsum-broadcast": (einsum("...ij,...jk->...ik", 1, 8, 4, 2), IMAGE),
        "einsum-trace": (lambda x: tf.einsum("abbd->ad", x), IMAGE),
        "einsum-outer": (lambda x: tf.einsum("ab,ac->abc", x, x), MATRIX),
        "matmul-int8": (lambda x: tf.matmul(whole(x, tf.int8), whole(x, tf.int8), output_type=tf.int32), [2, 4, 4]),
        "matmul-int64": (lambda x: tf.matmul(whole(x, tf.int64), whole(x, tf.int64), transpose_b=True), MATRIX),
        "diag": (tf.linalg.diag, MATRIX),
        "diag-above": (lambda x: tf.linalg.diag(x, k=1, padding_value=7), MATRIX),
        "diag-band": (lambda x: tf.linalg.diag(x, k=(-1, 1)), [None, 3, 5]),
        "diag-part": (lambda x: tf.linalg.diag_part(x, k=-1), IMAGE),
        "diag-part-band": (lambda x: tf.linalg.diag_part(x, k=(-1, 2), padding_value=9), IMAGE),
        "set-diag": (lambda x: tf.linalg.set_diag(x, x[..., 0, :3], k=1), IMAGE),
        "eye": (lambda x: tf.eye(tf.shape(x)[0]) @ x, MATRIX),
        "inverse": (lambda x: tf.linalg.inv(x + 5 * tf.eye(4)), [None, 4, 4]),
    }


def windows() -> Steps:
    def first(step: Step) -> Step:
        return lambda x: step(tf.transpose(x, [0, 3, 1, 2]))

    def conv(*shape: int, **attrs: object) -> Step:
        given = {"strides": [1] * 4, "padding": "SAME", **attrs}
        return lambda x: raw.Conv2D(input=x, filter=weights(*shape), **given)

    def batch_norm(**attrs: object) -> Step:
        ones = weights(4) + 2
        return lambda x: raw.FusedBatchNormV3(x=x, scale=ones, offset=ones, mean=ones, variance=ones, **attrs)[:3]

    pads = [[0, 0], [1, 1], [1, 0], [0, 0]]
    return {
        "conv-grouped": (conv(3, 3, 2, 6, strides=[1, 2, 2, 1]), IMAGE),
        "conv-depthwise-groups": (conv(3, 3, 1, 8), IMAGE),
        "conv-two-batch-axes": (lambda x: tf.nn.conv2d(x, weights(3, 3, 4, 2), 1, "SAME"), VOLUME),
        "conv-explicit": (lambda x: tf.nn.conv2d(x, weights(3, 3, 4, 2), 1, pads), IMAGE),
        "conv-dilated": (conv(3, 3, 4, 2, dilations=[1, 2, 2, 1]), IMAGE),
        "conv-any-rank": (
            lambda x: raw.Conv(input=x, filter=weights(3, 3, 4, 2), strides=[1] * 4, padding="SAME"),
            IMAGE,
        ),
        "conv-bfloat16": (
            in_dtype(tf.bfloat16, lambda x: tf.nn.conv2d(x, tf.ones([1, 1, 4, 2], x.dtype), 1, "SAME")),
            IMAGE,
        ),
        "conv-transposed": (lambda x: tf.nn.conv2d_transpose(x, weights(3, 3, 2, 4), [3, 16, 16, 2], 2), IMAGE),
        "conv3d": (lambda x: tf.nn.conv3d(x, weights(2, 2, 2, 4, 2), [1] * 5, "SAME"), VOLUME),
        "depthwise-explicit": (lambda x: tf.nn.depthwise_conv2d(x, weights(3, 3, 4, 2), [1] * 4, pads), IMAGE),
        "depthwise-dilated": (
            lambda x: raw.DepthwiseConv2dNative(
                input=x, filter=weights(3, 3, 4, 2), strides=[1] * 4, padding="SAME", dilations=[1, 2, 2, 1]
            ),
            IMAGE,
        ),
        "max-pool-explicit": (lambda x: tf.nn.max_pool2d(x, 3, 2, pads), IMAGE),
        "nchw-conv": (first(conv(3, 3, 4, 2, strides=[1, 1, 2, 1], data_format="NCHW")), IMAGE),
        "nchw-max-pool": (first(lambda x: tf.nn.max_pool2d(x, 2, 2, "VALID", "NCHW")), IMAGE),
        "nchw-avg-pool": (first(lambda x: tf.nn.avg_pool2d(x, 3, 1, "SAME", "NCHW")), IMAGE),
        "nchw-bias": (first(lambda x: tf.nn.bias_add(x, weights(4), "NCHW")), IMAGE),
        "nchw-batch-norm": (first(lambda x: batch_norm(is_training=False, data_format="NCHW")(x)[0]), IMAGE),
        "batch-norm-5d": (lambda x: batch_norm(is_training=False, data_format="NDHWC")(x)[0], VOLUME),
        "batch-norm-factor": (lambda x: batch_norm(is_training=False, exponential_avg_factor=0.1)(x)[0], IMAGE),
        "batch-norm-training": (batch_norm(is_training=True, exponential_avg_factor=0.1), IMAGE),
        "bias-6d": (lambda x: tf.nn.bias_add(x[None], weights(4)), VOLUME),
    }


def indexing() -> Steps:
    def places(x: Tensor) -> Tensor:
        return whole(x[:, :2], scale=3)

    def segments(op: Any) -> Step:
        # Only XLA has these on the CPU.
        return tf.function(lambda x: op(data=x, segment_ids=[0, 0, 2], num_segments=4), jit_compile=True)  # type: ignore[no-any-return]

    return {
        "gather-batch": (lambda x: tf.gather(x, whole(x[:, :2]), batch_dims=1), MATRIX),
        "gather-batch-axis": (lambda x: tf.gather(x, whole(x[:, 0, :2, 0]), batch_dims=1, axis=2), IMAGE),
        "gather-batch-negative": (lambda x: tf.gather(x, whole(x[..., :2], scale=4), batch_dims=-1, axis=-1), IMAGE),
        "gather-int16": (lambda x: raw.GatherV2(params=x, indices=whole(x[0], tf.int16), axis=1), MATRIX),
        "gather-nd-batch": (lambda x: tf.gather_nd(x, whole(x[:, :2, None]), batch_dims=1), MATRIX),
        "sort": (lambda x: (tf.sort(x), tf.argsort(x)), MATRIX),
        "top-k-int16": (lambda x: tf.math.top_k(x, 2, index_type=tf.int16), MATRIX),
        "top-k-approximate": (lambda x: tf.math.approx_max_k(x, 2), MATRIX),
        "arg-max-int16": (lambda x: tf.argmax(x, 1, output_type=tf.int16), MATRIX),
        "arg-max-bool": (lambda x: tf.argmax(x > 0.9, 1), MATRIX),
        "arg-max-ties": (lambda x: tf.argmax(tf.cast(whole(x, scale=2), tf.float32), 1), [None, 64]),
        "scatter-min": (lambda x: tf.tensor_scatter_nd_min(x, places(x), x[:, 3]), MATRIX),
        "scatter-max-rows": (lambda x: tf.tensor_scatter_nd_max(x, [[0], [2], [0]], -x), MATRIX),
        "scatter-bool": (lambda x: tf.tensor_scatter_nd_update(x > 0, [[0, 1]], [True]), MATRIX),
        "segment-sum": (segments(raw.SegmentSumV2), MATRIX),
        "segment-max": (lambda x: tf.maximum(segments(raw.SegmentMaxV2)(x), -9.0), MATRIX),
        "sparse-segment": (lambda x: tf.sparse.segment_mean(x, [0, 2], tf.constant([0, 1], tf.int64)), MATRIX),
        "bincount": (lambda x: tf.math.bincount(whole(x)), MATRIX),
        "bincount-rows": (lambda x: tf.math.bincount(whole(x), weights=x, axis=-1, maxlength=4), MATRIX),
        "bincount-binary": (lambda x: tf.math.bincount(whole(x), axis=-1, binary_output=True), MATRIX),
        "bincount-ragged": (lambda x: tf.math.bincount(whole(rows(x)), axis=-1), MATRIX),
        "bincount-sparse": (lambda x: tf.math.bincount(tf.sparse.from_dense(whole(x)), axis=-1), MATRIX),
        "ragged": (lambda x: rows(x).to_tensor(-1), MATRIX),
        "ragged-cut": (lambda x: rows(x).to_tensor(shape=[5, 2]), MATRIX),
        "ragged-nested": (lambda x: rows(x).to_tensor(), [None, 3, 4]),
        "ragged-vectors": (lambda x: tf.gather(weights(5, 2), whole(rows(x))).to_tensor(), MATRIX),
        "ragged-sum": (lambda x: tf.reduce_sum(rows(x), 1), MATRIX),
        "repeat": (lambda x: tf.repeat(x, [1, 0, 2], 0), MATRIX),
        "where": (lambda x: tf.where(x[:, :1] > 0, x, weights(6)), MATRIX),
        "one-hot": (lambda x: tf.one_hot(whole(x, tf.uint8), 5), MATRIX),
        "unique": (lambda x: tf.unique(whole(x[0])), MATRIX),
        "search": (lambda x: tf.searchsorted(tf.sort(x), x), MATRIX),
    }


def arithmetic() -> Steps:
    def seeded(draw: Any) -> Step:
        return lambda x: x + draw(tf.shape(x), [1, 2])

    steps: Steps = {
        "equal": (lambda x: (whole(x) == 1, whole(x) != whole(x * 2)), MATRIX),
        "equal-misfit": (lambda x: x[: whole(x[0, 0], scale=1) + 2] == x, MATRIX),
        "xlog1py": (lambda x: tf.math.xlog1py(tf.nn.relu(x), x), MATRIX),
        "bessel": (lambda x: (tf.math.bessel_i0(x), tf.math.bessel_i1(x)), MATRIX),
        "erfinv": (lambda x: (tf.math.erfinv(x), tf.math.ndtri(tf.abs(x))), MATRIX),
        "log-sum-exp": (lambda x: tf.math.cumulative_logsumexp(x, 1), MATRIX),
        "gelu": (tf.nn.gelu, MATRIX),
        "silu": (tf.nn.silu, MATRIX),
        "softmax-4d": (lambda x: tf.nn.log_softmax(x, 1), IMAGE),
        "quantize": (lambda x: tf.quantization.quantize_and_dequantize_v2(x, -1, 1, range_given=True), MATRIX),
        "spectrum": (lambda x: tf.abs(tf.signal.stft(x, 8, 4)), [None, 32]),
        "check-numerics": (lambda x: raw.CheckNumericsV2(tensor=x, message="x"), MATRIX),
        "random-uniform": (seeded(tf.random.stateless_uniform), MATRIX),
        "random-normal": (seeded(tf.random.stateless_normal), MATRIX),
        "random-truncated": (seeded(tf.random.stateless_truncated_normal), MATRIX),
        "random-int": (lambda x: whole(x) + tf.random.stateless_uniform([6], [1, 2], 0, 9, tf.int32), MATRIX),
        "half-softmax": (in_dtype(tf.half, lambda x: tf.sort(tf.nn.relu6(x))), MATRIX),
        "bfloat16-mix": (in_dtype(tf.bfloat16, lambda x: tf.nn.relu(tf.maximum(-x, x * x))), MATRIX),
        "bfloat16-sigmoid": (in_dtype(tf.bfloat16, lambda x: tf.sigmoid(x) > 0.6), MATRIX),
    }
    for dtype in (tf.int8, tf.int16, tf.uint8, tf.uint16, tf.uint32, tf.uint64):
        steps[f"ring-{dtype.name}"] = (in_dtype(dtype, lambda x: tf.cumsum(x * x + x - x[:1], 1) % 97), MATRIX)
        steps[f"order-{dtype.name}"] = (in_dtype(dtype, lambda x: (tf.reduce_max(tf.minimum(x, 70), 1), x < 9)), MATRIX)
        steps[f"move-{dtype.name}"] = (in_dtype(dtype, lambda x: tf.tile(tf.concat([x, x], 1)[:, ::2], [1, 2])), MATRIX)
    return steps


def control_flow() -> Steps:
    def growing(x: Tensor) -> Tensor:
        results = tf.TensorArray(tf.float32, 0, dynamic_size=True)
        for i in tf.range(tf.shape(x)[0]):
            results = results.write(i, x[i] * 2)
        return results.stack()

    @tf.custom_gradient  # type: ignore[untyped-decorator]
    def own_gradient(x: Tensor) -> Tensor:
        return x * x, lambda dy: dy * tf.math.special.dawsn(x)

    return {
        "case": (lambda x: tf.switch_case(whole(x[0, 0], scale=2), [lambda: x + 1, lambda: x * 2]), MATRIX),
        "cond": (lambda x: tf.cond(x[0, 0] > 0, lambda: tf.einsum("ab->ba", x), lambda: tf.transpose(-x)), MATRIX),
        "to-bool": (lambda x: raw.ToBool(input=x[0, 0]), MATRIX),
        "growing-array": (growing, MATRIX),
        "scan": (lambda x: tf.scan(lambda total, row: tf.math.xlog1py(total, tf.abs(row)), x), MATRIX),
        "vectorized": (lambda x: tf.vectorized_map(lambda row: tf.linalg.diag(row) @ row[:, None], x), MATRIX),
        "own-gradient": (own_gradient, MATRIX),
        "compiled": (lambda x: tf.function(lambda y: tf.tanh(y) @ weights(6, 2), jit_compile=True)(x), MATRIX),
    }


def images_and_text() -> Steps:
    pixels = np.random.RandomState(0).randint(0, 255, (8, 8, 3)).astype(np.uint8)
    size = 54 + pixels.size
    bitmap = (
        b"BM" + np.array([size, 0, 54, 40, 8, 8, 24 << 16 | 1, 0, 0, 0, 0, 0, 0], "<i4").tobytes() + pixels.tobytes()
    )
    gif = b"GIF89a\1\0\1\0\x80\0\0\x10\x20\x30\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;"
    # Builds of libjpeg differ in how they scale colours up.
    jpeg = tf.io.encode_jpeg(pixels, chroma_downsampling=False)
    files = {"png": tf.io.encode_png(pixels).numpy(), "jpeg": jpeg.numpy(), "bmp": bitmap}
    values = tf.train.Feature(float_list=tf.train.FloatList(value=[1, 2]))
    example = tf.train.Example(features=tf.train.Features(feature={"a": values, "b": values})).SerializeToString()
    features = {"a": tf.io.FixedLenFeature([2], tf.float32), "b": tf.io.VarLenFeature(tf.float32)}

    def fed(text: bytes, x: Tensor) -> Tensor:
        return tf.gather([text], whole(x[0, 0], scale=1))

    def decode(file: bytes, **options: object) -> Step:
        return lambda x: tf.io.decode_image(fed(file, x), **options)

    def parse(parser: Any, batch: Any) -> Step:
        def parsed(x: Tensor) -> Tensor:
            columns = parser(batch(fed(example, x)), features)
            return columns["a"], columns["b"].indices, tf.sparse.to_dense(columns["b"])

        return parsed

    def boxes(x: Tensor) -> Tensor:
        return tf.concat([x[:, :2], x[:, :2] + 1], 1)

    steps: Steps = {
        "resize": (lambda x: [tf.image.resize(x, [5, 11], how) for how in ("bilinear", "nearest", "bicubic")], IMAGE),
        "resize-antialias": (lambda x: tf.image.resize(x, [3, 3], antialias=True), IMAGE),
        "crop": (lambda x: tf.image.crop_and_resize(x, [[0, 0, 0.5, 1]], [0], [3, 3]), IMAGE),
        "suppression": (lambda x: tf.image.non_max_suppression_with_scores(boxes(x), x[:, 3], 4, 0.2), [9, 4]),
        "suppression-padded": (lambda x: tf.image.non_max_suppression_padded(boxes(x), x[:, 3], 4, 0.2), [9, 4]),
        "suppression-soft": (
            lambda x: tf.image.non_max_suppression_with_scores(boxes(x), x[:, 3], 4, soft_nms_sigma=0.5),
            [9, 4],
        ),
        "parse-examples": (parse(tf.io.parse_example, lambda text: tf.stack([text, text])), MATRIX),
        "parse-one-example": (parse(tf.io.parse_single_example, tf.identity), MATRIX),
        "split-words": (lambda x: tf.strings.length(tf.strings.split(words(x)).to_tensor()), MATRIX),
        "join-words": (lambda x: tf.strings.length(tf.strings.reduce_join(tf.strings.split(words(x)), 1)), MATRIX),
        "hash-words": (lambda x: tf.strings.to_hash_bucket_fast(tf.strings.upper(words(x)), 99), MATRIX),
        "bigrams": (lambda x: tf.strings.ngrams(tf.strings.split(words(x)), 2).row_splits, MATRIX),
        "decode-gif": (decode(gif), MATRIX),
        "decode-gif-frame": (decode(gif, channels=3, expand_animations=False), MATRIX),
    }
    for kind, file in files.items():
        steps[f"decode-{kind}"] = (decode(file), MATRIX)
        steps[f"decode-{kind}-float"] = (decode(file, channels=3, dtype=tf.float32), MATRIX)
    return steps


def all_steps() -> Steps:
    return {**matrices(), **windows(), **indexing(), **arithmetic(), **control_flow(), **images_and_text()}
