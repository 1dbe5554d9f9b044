"""The functions that make-op-files converts. Each takes one tensor of the shape SHAPE."""

from __future__ import annotations

from typing import Any, Callable

import numpy as np
import tensorflow as tf

Function = Callable[[Any], Any]
SHAPE = (1, 8, 8, 4)


def weights(*shape: int) -> Any:
    return tf.constant(np.random.RandomState(0).randn(*shape).astype(np.float32))


def dense(x: Any) -> Any:
    return tf.matmul(tf.reshape(x, [1, 256]), weights(256, 16)) + weights(16)


def conv(x: Any) -> Any:
    return tf.nn.conv2d(x, weights(3, 3, 4, 32), 1, "SAME") + weights(32)


def loop(x: Any) -> Any:
    return tf.while_loop(lambda i, y: i < 3, lambda i, y: (i + 1, tf.nn.gelu(y)), (0, x))[1]


def indices(x: Any) -> Any:
    return tf.cast(tf.abs(x[0, 0, 0]) > 9, tf.int32)


# These are converted with each kind of quantization.
LAYERS: dict[str, Function] = {
    "dense": dense,
    "dense-no-bias": lambda x: tf.matmul(tf.reshape(x, [1, 256]), weights(256, 16)),
    "dense-3d": lambda x: tf.tensordot(tf.reshape(x, [1, 4, 64]), weights(64, 32), 1) + weights(32),
    "conv": conv,
    "conv-dilated": lambda x: tf.nn.conv2d(x, weights(3, 3, 4, 32), 1, "SAME", dilations=2),
    "conv-grouped": lambda x: tf.nn.conv2d(x, weights(3, 3, 2, 64), 1, "SAME"),
    "conv-3d": lambda x: tf.nn.conv3d(x[None], weights(1, 3, 3, 4, 32), [1] * 5, "SAME"),
    "depthwise": lambda x: tf.nn.depthwise_conv2d(x, weights(4, 4, 4, 16), [1] * 4, "SAME"),
    "deconv": lambda x: tf.nn.conv2d_transpose(x, weights(3, 3, 32, 4), [1, 16, 16, 32], 2),
    "deconv-relu": lambda x: tf.nn.relu(
        tf.nn.conv2d_transpose(x, weights(3, 3, 32, 4), [1, 16, 16, 32], 2) + weights(32)
    ),
    "classifier": lambda x: tf.nn.softmax(dense(tf.nn.max_pool2d(tf.nn.relu6(conv(x)), [2, 4], [2, 4], "SAME"))),
    "embedding": lambda x: tf.gather(weights(64, 32), indices(x)),
    "attention": lambda x: tf.matmul(tf.nn.softmax(tf.matmul(x, x, transpose_b=True)), x),
    "norm": lambda x: (x - tf.reduce_mean(x, -1, True)) * tf.math.rsqrt(tf.reduce_mean(x * x, -1, True) + 1),
    "average-pool": lambda x: tf.nn.avg_pool2d(x, 2, 2, "SAME"),
    "resize": lambda x: tf.image.resize(x, [16, 16]),
    "nearest": lambda x: tf.image.resize(x, [16, 16], "nearest"),
    "sigmoid": tf.sigmoid,
    "tanh": tf.tanh,
    "gelu": tf.nn.gelu,
    "elu": tf.nn.elu,
    "leaky-relu": tf.nn.leaky_relu,
    "hard-swish": lambda x: x * tf.nn.relu6(x + 3) * (1 / 6),
    "log-softmax": tf.nn.log_softmax,
    "l2-normalize": lambda x: tf.nn.l2_normalize(x, -1),
    "exp": tf.exp,
    "log": lambda x: tf.math.log(tf.abs(x) + 1),
}

# These are converted with several dtypes, and with quantization too.
OPS: dict[str, Function] = {
    "add": lambda x: x + x[:, :1],
    "sub": lambda x: x - x[:, :1],
    "mul": lambda x: x * x[:, :1],
    "floor-div": lambda x: x // (x + 1),
    "floor-mod": lambda x: x % (x + 1),
    "maximum": lambda x: tf.maximum(x, x[:, :1]),
    "less": lambda x: x < x[:, :1],
    "equal": lambda x: tf.equal(x, x[:, :1]),
    "squared-difference": lambda x: tf.math.squared_difference(x, x[:, :1]),
    "abs": tf.abs,
    "neg": tf.negative,
    "sign": tf.sign,
    "cast": lambda x: tf.cast(x, tf.int32 if x.dtype == tf.float32 else tf.float32),
    "sum": lambda x: tf.reduce_sum(x, 1),
    "max": lambda x: tf.reduce_max(x, 1),
    "prod": lambda x: tf.reduce_prod(x, 1),
    "cumsum": lambda x: tf.cumsum(x, 1),
    "arg-max": lambda x: tf.argmax(x, 1),
    "top-k": lambda x: tf.math.top_k(x, 2)[0],
    "concat": lambda x: tf.concat([x, x], 1),
    "stack": lambda x: tf.stack([x, x]),
    "unstack": lambda x: tf.unstack(x, axis=3)[1],
    "split": lambda x: tf.split(x, 2, 1)[1],
    "pad": lambda x: tf.pad(x, [[0, 0], [1, 1], [1, 1], [0, 0]]),
    "mirror-pad": lambda x: tf.pad(x, [[0, 0], [1, 1], [1, 1], [0, 0]], "REFLECT"),
    "tile": lambda x: tf.tile(x, [1, 2, 1, 1]),
    "transpose": lambda x: tf.transpose(x, [0, 2, 1, 3]),
    "reverse": lambda x: tf.reverse(x, [1]),
    "slice": lambda x: tf.slice(x, [0, 1, 1, 0], [1, 2, 2, 2]),
    "strided-slice": lambda x: x[:, ::2],
    "gather": lambda x: tf.gather(x, [2, 0], axis=1),
    "gather-nd": lambda x: tf.gather_nd(x, [[0, 1], [0, 3]]),
    "select": lambda x: tf.where(np.arange(256).reshape(SHAPE) % 2 == 0, x, x[:, :1]),
    "broadcast": lambda x: tf.broadcast_to(x, [2, 8, 8, 4]),
    "depth-to-space": lambda x: tf.nn.depth_to_space(x, 2),
}


def ranked(rank: int, function: Function) -> Function:
    return lambda x: function(tf.reshape(x, [2] * (rank - 1) + [-1]))


# These are converted once, in float32.
OTHERS: dict[str, Function] = {
    "loop": loop,
    "condition": lambda x: tf.cond(x[0, 0, 0, 0] > 0, lambda: tf.cumsum(x), lambda: -x),
    "map": lambda x: tf.map_fn(tf.sin, x[0]),
    "reverse-axes": lambda x: tf.reverse(x, [1, 2]),
    "gather-batch": lambda x: tf.gather(x[0], tf.zeros([8, 2], tf.int32), axis=1, batch_dims=1),
    "gather-int64": lambda x: tf.gather(x, tf.cast(indices(x), tf.int64), axis=1),
    "new-axis": lambda x: x[..., None, ::2],
    "one-hot": lambda x: tf.one_hot(indices(x), 3),
    "unique": lambda x: tf.unique(x[0, 0, 0])[0],
    "where": lambda x: tf.where(x > 0),
    "range": lambda x: tf.range(tf.cast(indices(x)[0], tf.int64) + 3),
    "fill": lambda x: tf.fill(indices(x) + 1, x[0, 0, 0, 0]),
    "scatter": lambda x: tf.scatter_nd(indices(x)[:, None], x[0, 0, 0], [8]),
    "segment-sum": lambda x: tf.math.unsorted_segment_sum(x[0, 0, 0], indices(x), 2),
    "fourier": lambda x: tf.abs(tf.signal.rfft(x)),
    "random": lambda x: x + tf.random.uniform(SHAPE),
    "erf": tf.math.erf,
    "roll": lambda x: tf.roll(x, 1, 1),
    "inverse": lambda x: tf.linalg.inv(x[0, :, :4] * 0 + tf.eye(4)),
    "bessel": lambda x: tf.raw_ops.BesselJ0(x=x),
    "bincount": lambda x: tf.raw_ops.DenseBincount(input=indices(x), size=2, weights=tf.zeros([0])),
    "text": lambda x: tf.strings.length(tf.strings.as_string(x)),
    "spectrogram": lambda x: tf.raw_ops.AudioSpectrogram(input=tf.reshape(x, [256, 1]), window_size=16, stride=8),
    **{
        f"{name}-rank-{rank}": ranked(rank, function)
        for rank in (5, 6, 7)
        for name, function in {
            "add": lambda x: x + tf.reduce_max(x, 1, True),
            "transpose": tf.transpose,
            "strided-slice": lambda x: x[::-1],
            "pad": lambda x: tf.pad(x, [[1, 0]] * len(x.shape)),
            "softmax": tf.nn.softmax,
            "concat": lambda x: tf.concat([x, x], 1),
        }.items()
    },
}
