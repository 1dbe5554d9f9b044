"""SavedModels in the style of TensorFlow 2: modules, Keras models and exports of JAX."""

from __future__ import annotations

import tempfile
from typing import Any, Callable

import tensorflow as tf
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

import graph_models
from common import (
    IMAGE,
    MATRIX,
    STEPS,
    VOCABULARY,
    WORDS,
    Step,
    Tensor,
    callback,
    convolution,
    cudnn,
    double,
    nchw_pool,
    new_table,
    no_kernel,
    unused,
)
from graph_models import Writer

layers = tf.keras.layers
IS_KERAS_3 = hasattr(tf.keras, "version")


def module(step: Callable[[Any, Tensor], Tensor], spec: Any = MATRIX, state: Any = None, jit: bool = False) -> Writer:
    """`state` makes the object that the step is given. It is a variable by default."""

    def write(path: str) -> None:
        root = tf.Module()
        root.state = state() if state else tf.Variable(tf.ones([4, 4]))
        root.call = tf.function(lambda x: step(root.state, x), [spec], jit_compile=jit)
        tf.saved_model.save(root, path, {"serving_default": root.call})

    return write


def stateless(step: Step, spec: Any = MATRIX, jit: bool = False) -> Writer:
    return module(lambda _, x: step(x), spec, list, jit)


def dense(weights: Tensor, x: Tensor) -> Tensor:
    return x @ weights


def look_up(table: Any, x: Tensor) -> Tensor:
    return table.lookup(x)


def in_branch(step: Step) -> Step:
    return lambda x: tf.cond(tf.reduce_sum(x) > 1, lambda: tf.reduce_sum(step(x)), lambda: 0.0)


def with_python_gradient(x: Tensor) -> Tensor:
    return tf.custom_gradient(lambda a: (a * 2, lambda slope: callback(slope * a)))(x)


def saved_again(write: Writer, spec: Any) -> Writer:
    """Loads a model and wraps it in another, as users of a model hub do."""

    def write_wrapped(path: str) -> None:
        with tempfile.TemporaryDirectory() as folder:
            write(folder + "/inner")
            inner = tf.saved_model.load(folder + "/inner")
            module(lambda model, x: model.signatures["serving_default"](x), spec, lambda: inner)(path)

    return write_wrapped


def keras(shape: list[int], make: Callable[[], list[Any]], dtype: str = "float32", export: bool = True) -> Writer:
    def write(path: str) -> None:
        model = tf.keras.Sequential([tf.keras.Input(shape, dtype=dtype), *make()])
        if IS_KERAS_3 and export:
            model.export(path, verbose=False)
        else:
            tf.saved_model.save(model, path)

    return write


def write_trained(path: str) -> None:
    """In Keras 2 up to 2.10, the optimizer is saved with slot variables."""
    model = tf.keras.Sequential([tf.keras.Input([4]), layers.Dense(2)])
    model.compile("adam", "mse")
    model.fit(tf.ones([2, 4]), tf.ones([2, 2]), verbose=0)
    tf.saved_model.save(model, path)


def trained_by_old_optimizer() -> list[Any]:
    weights, optimizer = tf.Variable(tf.ones([4, 4])), tf.compat.v1.train.MomentumOptimizer(0.1, 0.9)
    optimizer.apply_gradients([(tf.ones([4, 4]), weights)])
    return [weights, optimizer]


def write_frozen(path: str) -> None:
    spec = tf.TensorSpec([2, 3, 4])
    model = tf.keras.Sequential([tf.keras.Input([3, 4]), layers.GRU(2)])
    frozen = convert_variables_to_constants_v2(tf.function(lambda x: model(x)).get_concrete_function(spec))
    graph, fed, fetched = frozen.graph.as_graph_def(), frozen.inputs[0].name, frozen.outputs[0].name
    graph_models.writer(lambda x: tf.import_graph_def(graph, {fed: x}, [fetched])[0], spec)(path)


def call_module(version: int = 9, platforms: tuple[str, ...] = ("CPU",), jit: bool = False, **attrs: object) -> Writer:
    """One XlaCallModule, as jax2tf writes it."""

    def step(x: Tensor) -> Tensor:
        from tensorflow.compiler.mlir.stablehlo import stablehlo
        from tensorflow.compiler.tf2xla.ops.gen_xla_ops import xla_call_module

        platform = "%platform: tensor<i32>, " if len(platforms) > 1 else ""
        text = (
            f"func.func public @main({platform}%x: tensor<2xf32>) -> tensor<2xf32> {{"
            " %y = stablehlo.sine %x : tensor<2xf32> return %y : tensor<2xf32> }"
        )
        payload = stablehlo.serialize_portable_artifact_str(text, stablehlo.get_minimum_version())
        return xla_call_module([x], version, payload, [[2]], [tf.float32], platforms=list(platforms), **attrs)[0]

    return stateless(step, tf.TensorSpec([2]), jit)


def perceptron() -> list[Any]:
    return [layers.Dense(2), layers.BatchNormalization(), layers.Dropout(0.1)]


CALL_MODULES: dict[str, Writer] = {
    **{f"call-module-version-{version}": call_module(version) for version in (1, 4, 5, 9, 10)},
    "call-module-compiled": call_module(jit=True),
    "call-module-cuda": call_module(platforms=("CUDA",)),
    "call-module-cuda-unchecked": call_module(platforms=("CUDA",), disabled_checks=["platform"]),
    "call-module-cpu-and-cuda": call_module(platforms=("CPU", "CUDA")),
    "call-module-no-platform": call_module(platforms=()),
    "call-module-no-platform-version-5": call_module(5, ()),
}

WRITERS: dict[str, Writer] = {
    **{name: stateless(step, spec) for name, (step, spec) in STEPS.items()},
    **(CALL_MODULES if IS_KERAS_3 else {}),
    "dense": module(dense),
    "counter": module(lambda weights, x: x @ weights.assign_add(tf.ones([4, 4]))),
    "switch": module(lambda w, x: tf.switch_case(tf.cast(x[0, 0], tf.int32), [lambda: x @ w, lambda: x])),
    "generator": module(lambda random, x: x + random.normal([]), state=lambda: tf.random.Generator.from_seed(1)),
    "old-optimizer": module(lambda state, x: x @ state[0], state=trained_by_old_optimizer),
    "table": module(look_up, WORDS, new_table),
    "mutable-table": module(look_up, WORDS, lambda: tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, -1)),
    "asset": module(look_up, WORDS, lambda: new_table(True)),
    "asset-read": module(lambda asset, _: tf.io.read_file(asset), state=lambda: tf.saved_model.Asset(VOCABULARY)),
    "asset-unread": module(lambda _, x: x * 2, state=lambda: tf.saved_model.Asset(VOCABULARY)),
    "dataset": stateless(lambda x: tf.data.Dataset.from_tensor_slices(x[0]).map(double).reduce(0.0, tf.add)),
    "batched": stateless(lambda x: tf.nondifferentiable_batch_function(1, 8, 1)(double)(x)),
    "sparse": stateless(lambda x: tf.sparse.to_dense(tf.sparse.from_dense(x))),
    "accumulated": stateless(lambda x: tf.math.accumulate_n([x, x], [2, 4])),
    "callback-for-effect": stateless(unused(callback)),
    "callback-in-gradient": stateless(with_python_gradient),
    "callback-in-other-function": module(lambda _, x: x * 2, state=lambda: tf.function(callback, [MATRIX])),
    "cudnn-in-branch": stateless(in_branch(cudnn)),
    "cudnn-unused": stateless(unused(cudnn)),
    "no-kernel-unused": stateless(unused(no_kernel)),
    "compiled": module(dense, jit=True),
    "compiled-loop": stateless(lambda x: tf.map_fn(in_branch(double), x), tf.TensorSpec([2, 4]), True),
    "compiled-nchw-pool": stateless(nchw_pool, IMAGE, True),
    "compiled-grouped-convolution": stateless(convolution(filter_depth=2), IMAGE, True),
    "compiled-assert": stateless(unused(lambda x: tf.debugging.assert_less(x, 5.0)), jit=True),
    "compiled-print": stateless(unused(tf.print), jit=True),
    "compiled-nth-element": stateless(lambda x: tf.raw_ops.NthElement(input=x, n=1), jit=True),
    "compiled-nth-element-unused": stateless(unused(lambda x: tf.raw_ops.NthElement(input=x, n=1)), jit=True),
    "compiled-in-branch": stateless(in_branch(lambda x: tf.raw_ops.NthElement(input=x, n=1)), jit=True),
    "saved-again": saved_again(module(look_up, WORDS, lambda: new_table(True)), WORDS),
    "saved-again-graph": saved_again(graph_models.WRITERS["resource"], MATRIX),
    "saved-again-graph-table": saved_again(graph_models.WRITERS["asset"], WORDS),
    "frozen": write_frozen,
    "keras": keras([4], perceptron),
    "keras-not-exported": keras([4], perceptron, export=False),
    "keras-trained": write_trained,
    "keras-lstm": keras([3, 4], lambda: [layers.LSTM(2)]),
    "keras-cnn": keras([8, 8, 4], lambda: [layers.SeparableConv2D(2, 1), layers.Conv2DTranspose(2, 2)]),
    "keras-groups": keras([8, 8, 4], lambda: [layers.Conv2D(4, 3, groups=2)]),
    "keras-channels-first": keras([4, 8, 8], lambda: [layers.MaxPool2D(data_format="channels_first")]),
    "keras-half": keras([8, 8, 4], lambda: [layers.Conv2D(4, 3, dtype="mixed_float16")]),
    "keras-bfloat16": keras([8, 8, 4], lambda: [layers.Conv2D(4, 3, dtype="mixed_bfloat16")]),
    "keras-text": keras([1], lambda: [layers.TextVectorization(vocabulary=["a", "b"])], "string"),
    "keras-lookup": keras([1], lambda: [layers.StringLookup(vocabulary=VOCABULARY)], "string"),
}
