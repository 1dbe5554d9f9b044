"""Models with random weights for bench/shapes. Each is a function and the specs of its inputs."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import keras
import tensorflow as tf
from keras import layers

APPLICATIONS = "MobileNetV2 ResNet50 InceptionV3 Xception DenseNet121"
# Their preprocessing holds tensors that are not weights, so it cannot be frozen with them.
APPLICATIONS_WITH_PREPROCESSING = "MobileNetV3Small EfficientNetV2B0 ConvNeXtTiny"


class Sample(NamedTuple):
    name: str
    function: Callable[..., Any]
    specs: list[Any]
    # What holds the variables and tables.
    state: Any = None
    is_large: bool = False
    has_table: bool = False


def of_model(name: str, model: Any, is_large: bool = False) -> Sample:
    specs = [tf.TensorSpec(tensor.shape, tensor.dtype) for tensor in model.inputs]
    return Sample(name, lambda x: model(x, training=False), specs, model, is_large)


def stack(name: str, shape: tuple[int | None, ...], *steps: Any, dtype: str = "float32") -> Sample:
    start = x = keras.Input(shape, dtype=dtype)
    for step in steps:
        x = step(x)
    return of_model(name, keras.Model(start, x))


def attention(x: Any) -> Any:
    x = layers.LayerNormalization()(x + layers.MultiHeadAttention(2, 4)(x, x, use_causal_mask=True))
    return layers.LayerNormalization()(x + layers.Dense(x.shape[-1])(layers.Dense(12, "gelu")(x)))


def u_net(x: Any) -> Any:
    down = layers.Conv2D(6, 3, padding="same", dilation_rate=2)(layers.MaxPooling2D()(x))
    up = layers.Conv2DTranspose(4, 3, strides=2, padding="same")(down)
    joined = layers.Concatenate()([x, up, layers.UpSampling2D(interpolation="bilinear")(down)])
    return layers.GroupNormalization(1)(layers.Cropping2D(1)(layers.ZeroPadding2D(2)(joined)))


def detect(raw: Any) -> Any:
    """Decodes boxes against anchors, suppresses them in three ways, and crops the image."""
    flat = tf.reshape(raw, [tf.shape(raw)[0], -1, 7])
    centers, sizes, scores = tf.split(flat, [2, 2, 3], axis=-1)
    rows, columns = tf.meshgrid(tf.range(4.0), tf.range(4.0))
    anchors = tf.tile(tf.reshape(tf.stack([rows, columns], -1), [1, 16, 2]), [1, 2, 1])
    boxes = tf.concat([anchors + centers - tf.exp(sizes), anchors + centers + tf.exp(sizes)], -1)
    combined = tf.image.combined_non_max_suppression(boxes[:, :, None], tf.sigmoid(scores), 3, 5)
    best, order = tf.math.top_k(tf.reduce_max(scores, -1), 8)
    kept = tf.gather(boxes, order, batch_dims=1)
    chosen = tf.image.non_max_suppression(kept[0], best[0], 4)
    crops = tf.image.crop_and_resize(raw, tf.gather(kept[0], chosen), tf.zeros_like(chosen), [2, 2])
    return combined[0], crops, tf.one_hot(tf.argmax(scores, -1), 3)


def spectrogram(wave: Any) -> Any:
    power = tf.abs(tf.signal.stft(wave, 16, 8))
    mel = tf.tensordot(power, tf.signal.linear_to_mel_weight_matrix(5, 9), 1)
    return tf.signal.mfccs_from_log_mel_spectrograms(tf.math.log(mel + 1))


def decoder(x: Any) -> Any:
    """A loop whose state grows, with a branch inside."""
    weights = tf.ones([6, 6])

    def step(i: Any, state: Any, history: Any) -> Any:
        state = tf.cond(tf.reduce_sum(state) > 0, lambda: state @ weights, lambda: state + tf.ones([6]))
        return i + 1, state, tf.concat([history, state[:, None]], 1)

    invariants = (tf.TensorShape([]), tf.TensorShape([None, 6]), tf.TensorShape([None, None, 6]))
    history = tf.while_loop(lambda i, *_: i < 3, step, (0, x, x[:, None]), invariants)[2]
    return tf.map_fn(lambda rows: tf.linalg.cholesky(tf.matmul(rows, rows, True) + tf.eye(6)), history)


def text_model() -> Sample:
    state = tf.Module()
    state.table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["a", "b"], [1, 2]), 0)
    state.rows, state.weights = tf.Variable(tf.ones([3, 4])), tf.Variable(tf.ones([8, 2]))

    def classify(text: Any) -> Any:
        words = tf.strings.split(tf.strings.lower(text))
        vectors = tf.gather(state.rows, state.table.lookup(words.to_tensor(shape=[None, 5])))
        buckets = tf.strings.to_hash_bucket_fast(words.values, 3)
        bag = tf.math.unsorted_segment_sum(tf.gather(state.rows, buckets), words.value_rowids(), words.nrows())
        return tf.concat([tf.reduce_mean(vectors, 1), bag], 1) @ state.weights

    return Sample("text", classify, [tf.TensorSpec([None], tf.string)], state, has_table=True)


def from_examples(serialized: Any) -> Any:
    """Parses dense and sparse features, as models that TensorFlow Serving ranks with do."""
    dense, words = tf.io.FixedLenFeature([3], tf.float32, [1.0, 2.0, 3.0]), tf.io.VarLenFeature(tf.int64)
    features = tf.io.parse_example(tf.strings.substr(serialized, 0, 0), {"dense": dense, "words": words})
    counts = tf.sparse.reduce_sum(tf.cast(features["words"], tf.float32), 1, keepdims=True)
    return tf.concat([features["dense"] @ tf.ones([3, 2]), counts], 1) + tf.random.normal([3])


def training_step() -> Sample:
    steps = [layers.Conv2D(4, 3, activation="relu"), layers.AveragePooling2D(2), layers.Flatten(), layers.Dense(3)]
    model = keras.Sequential([keras.Input((8, 8, 2)), *steps])

    def gradients(x: Any) -> Any:
        weights = [weight.value for weight in model.trainable_variables]
        with tf.GradientTape() as tape:
            tape.watch(weights)
            labels = tf.zeros(tf.shape(x)[:1], tf.int32)
            loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels, model(x)))
        return tape.gradient(loss, weights)

    return Sample("gradients", gradients, [tf.TensorSpec([2, 8, 8, 2])], model)


def samples() -> Iterator[Sample]:
    yield stack("lstm", (5, 3), layers.Bidirectional(layers.LSTM(4, return_sequences=True)), layers.Dense(2))
    yield stack("gru", (None,), layers.Embedding(9, 4, mask_zero=True), layers.GRU(5), layers.Dense(2), dtype="int32")
    yield stack("conv-lstm", (3, 6, 6, 2), layers.ConvLSTM2D(3, 3), layers.Flatten(), layers.Dense(2))
    yield stack("transformer", (6,), layers.Embedding(9, 8), attention, attention, layers.Dense(9), dtype="int32")
    patches = [layers.Conv2D(8, 4, strides=4), layers.Reshape((4, 8)), attention, layers.GlobalAveragePooling1D()]
    yield stack("vision-transformer", (8, 8, 3), *patches)
    yield stack("u-net", (8, 8, 3), u_net, layers.SeparableConv2D(2, 3))
    yield stack("video", (4, 6, 6, 2), layers.Conv3D(3, 2), layers.MaxPooling3D(), layers.Flatten(), layers.Dense(2))
    yield stack("wave-net", (12, 2), layers.Conv1D(4, 2, padding="causal", dilation_rate=2), layers.Permute((2, 1)))
    yield Sample("detector", detect, [tf.TensorSpec([None, 4, 4, 14])])
    yield Sample("spectrogram", spectrogram, [tf.TensorSpec([None, 64])])
    yield Sample("decoder", decoder, [tf.TensorSpec([None, 6])])
    yield Sample("examples", from_examples, [tf.TensorSpec([None], tf.string)])
    yield text_model()
    yield training_step()
    for name in f"{APPLICATIONS} {APPLICATIONS_WITH_PREPROCESSING}".split():
        options = {} if name in APPLICATIONS.split() else {"include_preprocessing": False}
        yield of_model(name, getattr(keras.applications, name)(weights=None, input_shape=(96, 96, 3), **options), True)
