"""SavedModels in the style of TensorFlow 1: a graph, a saver and signatures."""

from __future__ import annotations

import shutil
import tempfile
from typing import Any, Callable

import tensorflow as tf

from common import MATRIX, STEPS, VOCABULARY, WORDS, Step, Tensor, callback, cudnn, new_table, no_kernel, pinned, unused

v1 = tf.compat.v1
Writer = Callable[[str], None]
LOCAL = ["local_variables"]


def weights(name: str = "w", **options: object) -> Tensor:
    return v1.get_variable(name, [4, 4], **{"use_resource": False, **options})


def dense(x: Tensor, **options: Any) -> Tensor:
    return tf.matmul(x, weights(**options))


def dense_and_local(x: Tensor) -> Tensor:
    return dense(x) + weights("local", collections=LOCAL)[0]


def trained(x: Tensor) -> Tensor:
    y = dense(x)
    v1.train.AdamOptimizer().minimize(tf.reduce_sum(y - v1.placeholder(tf.float32)))
    v1.summary.scalar("sum", tf.reduce_sum(y))
    return y


def when_training(step: Step) -> Step:
    return lambda x: v1.cond(v1.placeholder_with_default(False, []), lambda: step(x), lambda: -x)


def look_up(from_file: bool = False) -> Step:
    return lambda x: new_table(from_file).lookup(x)


def signatures_of(x: Tensor, y: Tensor) -> dict[str, Any]:
    return {"serving_default": v1.saved_model.predict_signature_def({"x": x}, {"y": y})}


def writer(step: Step, spec: Any = MATRIX, as_text: bool = False, **options: Callable[[], object]) -> Writer:
    """Each option is called once the graph is built, and its result goes to the builder."""

    def write(path: str) -> None:
        # With these options the session can save a graph that it could not run.
        config = v1.ConfigProto(allow_soft_placement=True, graph_options=v1.GraphOptions(place_pruned_graph=True))
        with tf.Graph().as_default(), v1.Session(config=config) as session:
            x = v1.placeholder(spec.dtype, spec.shape, "x")
            signatures = signatures_of(x, step(x))
            session.run(v1.global_variables_initializer())
            builder = v1.saved_model.Builder(path)
            assets = v1.get_collection(v1.GraphKeys.ASSET_FILEPATHS)
            given = {name: make() for name, make in options.items()}
            builder.add_meta_graph_and_variables(session, ["serve"], signatures, assets, **given)
            builder.save(as_text)

    return write


def write_meta_graphs(path: str) -> None:
    """Only the meta graph with the tags serve and gpu has a callback."""
    with tf.Graph().as_default(), v1.Session() as session:
        x = v1.placeholder(tf.float32, [None, 4], "x")
        y = dense(x)
        session.run(v1.global_variables_initializer())
        builder = v1.saved_model.Builder(path)
        builder.add_meta_graph_and_variables(session, ["serve"], signatures_of(x, y))
        builder.add_meta_graph(["train"])
        builder.add_meta_graph(["serve", "gpu"], signatures_of(x, callback(y)))
        builder.save()


def write_estimator(path: str) -> None:
    column = tf.feature_column
    columns = [
        column.numeric_column("number", default_value=0.0),
        column.embedding_column(column.categorical_column_with_vocabulary_file("word", VOCABULARY), 2),
    ]
    receiver = v1.estimator.export.build_parsing_serving_input_receiver_fn(column.make_parse_example_spec(columns))
    with tempfile.TemporaryDirectory() as folder:
        model = v1.estimator.DNNClassifier([3], columns, folder, batch_norm=True, dropout=0.1)
        model.train(lambda: ({"number": tf.ones([2]), "word": tf.constant(["a", "b"])}, tf.constant([0, 1])), steps=1)
        shutil.move(model.export_saved_model(folder, receiver).decode(), path)


def ones() -> Any:
    return tf.data.Dataset.from_tensors(1.0).repeat()


WRITERS: dict[str, Writer] = {
    **{name: writer(step, spec) for name, (step, spec) in STEPS.items()},
    "dense": writer(dense),
    "dense-text": writer(dense, as_text=True),
    "dense-stripped": writer(dense, strip_default_attrs=lambda: True),
    "resource": writer(lambda x: dense(x, use_resource=True)),
    "partitioned": writer(lambda x: dense(x, partitioner=v1.fixed_size_partitioner(2))),
    "ref-output": writer(lambda x: v1.assign_add(weights(), x[0] * tf.ones([4, 4]))),
    "trained": writer(trained),
    "local": writer(dense_and_local),
    "local-initialized": writer(dense_and_local, main_op=v1.local_variables_initializer),
    "local-other-initializer": writer(dense_and_local, main_op=tf.no_op),
    "partial-saver": writer(
        lambda x: dense(dense(x), name="other"), saver=lambda: v1.train.Saver(v1.global_variables()[:1], sharded=True)
    ),
    "table": writer(look_up(), WORDS, main_op=v1.tables_initializer),
    "table-legacy-initializer": writer(look_up(), WORDS, legacy_init_op=v1.tables_initializer),
    "table-no-initializer": writer(look_up(), WORDS),
    "table-other-initializer": writer(look_up(), WORDS, main_op=tf.no_op),
    "asset": writer(look_up(True), WORDS, main_op=v1.tables_initializer),
    "asset-text": writer(look_up(True), WORDS, as_text=True, main_op=v1.tables_initializer),
    "iterator": writer(lambda x: x + v1.data.make_one_shot_iterator(ones()).get_next()),
    "iterator-no-initializer": writer(lambda x: x + v1.data.make_initializable_iterator(ones()).get_next()),
    "unfed": writer(lambda x: x * v1.placeholder(tf.float32)),
    "unfed-in-branch": writer(when_training(lambda x: x * v1.placeholder(tf.float32))),
    "dropout-in-branch": writer(when_training(lambda x: v1.nn.dropout(x, rate=0.5))),
    "callback-in-branch": writer(when_training(callback)),
    "callback-unused": writer(unused(callback, dense)),
    "cudnn-unused": writer(unused(cudnn, dense)),
    "no-kernel-unused": writer(unused(no_kernel, dense)),
    "pinned-unused": writer(unused(pinned("/gpu:0"), dense)),
    "pins-cleared": writer(pinned("/gpu:0"), clear_devices=lambda: True),
    "meta-graphs": write_meta_graphs,
    **({"estimator": write_estimator} if hasattr(v1, "estimator") else {}),
}
