"""Parts that the graph models and the object models share."""

from __future__ import annotations

from typing import Any, Callable

import tensorflow as tf

Tensor = Any
Step = Callable[[Tensor], Tensor]

VOCABULARY = "vocabulary.txt"
MATRIX = tf.TensorSpec([None, 4])
IMAGE = tf.TensorSpec([1, 4, 4, 4])
WORDS = tf.TensorSpec([None], tf.string)
DEVICES = {"gpu": "/gpu:0", "cpu": "/cpu:0", "cpu1": "/cpu:1", "tpu": "/device:TPU:0", "ps": "/job:ps/task:0"}


def double(x: Tensor) -> Tensor:
    return x * 2


def pinned(device: str, step: Step = double) -> Step:
    def pinned_step(x: Tensor) -> Tensor:
        with tf.device(device):
            return step(x)

    return pinned_step


def unused(step: Step, used: Step = double) -> Step:
    """Builds both steps, and returns the result of the second."""
    return lambda x: [step(x), used(x)][1]


def callback(x: Tensor) -> Tensor:
    return tf.compat.v1.py_func(double, [x], tf.float32)


def cudnn(x: Tensor) -> Tensor:
    return tf.raw_ops.CudnnRNN(input=x[None], input_h=x[None], input_c=x[None], params=tf.zeros([160]))[0]


def no_kernel(x: Tensor) -> Tensor:
    return tf.math.real(tf.raw_ops.FloorDiv(x=tf.cast(x, tf.complex64), y=tf.cast(x, tf.complex64)))


def nchw_pool(x: Tensor) -> Tensor:
    return tf.raw_ops.MaxPool(input=x, ksize=[1, 1, 2, 2], strides=[1] * 4, padding="SAME", data_format="NCHW")


def convolution(filter_depth: int = 4, **attrs: object) -> Step:
    return lambda x: tf.raw_ops.Conv2D(
        input=x, filter=tf.ones([1, 1, filter_depth, 4]), strides=[1] * 4, padding="SAME", **attrs
    )


def new_table(from_file: bool = False) -> Any:
    lookup = tf.compat.v1.lookup
    whole_line, line_number = -2, -1
    if from_file:
        return lookup.StaticHashTable(
            lookup.TextFileInitializer(VOCABULARY, tf.string, whole_line, tf.int64, line_number), -1
        )
    return lookup.StaticHashTable(lookup.KeyValueTensorInitializer(["a"], tf.constant([1], tf.int64)), -1)


# Steps without state, each with the input that it takes.
STEPS: dict[str, tuple[Step, Any]] = {
    "plain": (double, MATRIX),
    "callback": (callback, MATRIX),
    "cudnn": (cudnn, MATRIX),
    "no-kernel": (no_kernel, MATRIX),
    "string-cast": (lambda x: tf.raw_ops.Cast(x=x, DstT=tf.float32), WORDS),
    "nchw-pool": (nchw_pool, IMAGE),
    "nchw-pool-unused": (unused(nchw_pool), IMAGE),
    "nchw-convolution": (convolution(data_format="NCHW"), IMAGE),
    "dilated-convolution": (convolution(dilations=[1, 2, 2, 1]), IMAGE),
    "grouped-convolution": (convolution(filter_depth=2), IMAGE),
    "loop": (lambda x: tf.map_fn(double, x), MATRIX),
    **{f"pinned-to-{name}": (pinned(device), MATRIX) for name, device in DEVICES.items()},
}
