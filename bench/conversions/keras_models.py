"""Keras models with random weights. They work with Keras 2 and Keras 3."""

from __future__ import annotations

from typing import Any, Callable, Dict, Sequence

import keras
from keras import layers

Builders = Dict[str, Callable[[], Any]]

APPLICATIONS = ["MobileNet", "MobileNetV2", "MobileNetV3Small", "EfficientNetB0", "ResNet50V2", "ConvNeXtTiny"]


def stack(shape: Sequence[int], *steps: Callable[[], Any]) -> Callable[[], Any]:
    return lambda: keras.Sequential([keras.Input(shape), *(step() for step in steps)])


def attention() -> Any:
    x = keras.Input([5, 8])
    attended = layers.MultiHeadAttention(2, 4, dropout=0.1)(x, x, use_causal_mask=True)
    return keras.Model(x, layers.Dense(3, "gelu")(layers.LayerNormalization()(x + attended)))


def application(name: str) -> Callable[[], Any]:
    # Random weights give a softmax that is nearly uniform, which would hide a wrong result.
    return lambda: getattr(keras.applications, name)(weights=None, input_shape=(32, 32, 3), include_top=False)


def all_builders() -> Builders:
    image, series = [8, 8, 4], [5, 4]
    return {
        "attention": attention,
        "gru": stack(series, lambda: layers.Bidirectional(layers.GRU(3, return_sequences=True))),
        "masked-lstm": stack(series, layers.Masking, lambda: layers.LSTM(3), lambda: layers.Dropout(0.2)),
        "conv-lstm": stack([3, *image], lambda: layers.ConvLSTM2D(2, 3)),
        "embedding": stack([5], lambda: layers.Embedding(4, 3, mask_zero=True), layers.GlobalAveragePooling1D),
        "separable": stack(image, lambda: layers.SeparableConv2D(3, 3, dilation_rate=2), layers.BatchNormalization),
        "decoder": stack(
            image, lambda: layers.Conv2DTranspose(2, 3, 2), lambda: layers.UpSampling2D(2, None, "bilinear")
        ),
        "groups": stack(image, lambda: layers.Conv2D(4, 3, groups=2), lambda: layers.GroupNormalization(2)),
        "volume": stack([4, *image], lambda: layers.Conv3D(2, 2), layers.BatchNormalization, layers.MaxPooling3D),
        "causal": stack(series, lambda: layers.Conv1D(3, 2, padding="causal", activation="swish"), layers.PReLU),
        "categories": stack([5], lambda: layers.Discretization([0.2, 0.6]), lambda: layers.CategoryEncoding(3)),
        "augmented": stack(image, layers.RandomFlip, lambda: layers.Resizing(4, 4), lambda: layers.Rescaling(2)),
        **{name.lower(): application(name) for name in APPLICATIONS},
    }
