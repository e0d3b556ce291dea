"""Converts small Keras models in each way, and records what each runtime computes for them.

    python make_keras.py FOLDER [MICRO]

The weights are seeded, not trained. See make_operators.py for MICRO.
"""

import sys
import zipfile
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import layers
from recording import record

BIASED = {"bias_initializer": "random_normal"}


def dense() -> Any:
    hidden = [layers.Dense(12, activation="relu", **BIASED) for _ in range(2)]
    return keras.Sequential([keras.Input((1,)), *hidden, layers.Dense(1, **BIASED)])


def classifier() -> Any:
    return keras.Sequential(
        [
            keras.Input((6, 6, 2)),
            layers.Conv2D(8, 3, activation="relu6", **BIASED),
            layers.Flatten(),
            layers.Dense(10, activation="tanh", **BIASED),
            layers.Dense(3, activation="softmax", **BIASED),
        ]
    )


def blocks() -> Any:
    image = keras.Input((8, 8, 3), batch_size=1)
    x = layers.Conv2D(4, 3, padding="same", dilation_rate=2, **BIASED)(image)
    x = layers.LeakyReLU(0.2)(layers.BatchNormalization()(x))
    x = x + layers.DepthwiseConv2D(3, padding="same", activation="hard_silu")(x)
    x = layers.MaxPooling2D()(x)
    x = x * layers.Dense(4, activation="sigmoid")(layers.GlobalAveragePooling2D(keepdims=True)(x))
    wider = [
        layers.UpSampling2D()(x),
        layers.Conv2DTranspose(2, 2, 2, activation="relu")(x),
    ]
    x = layers.AveragePooling2D(2)(layers.ZeroPadding2D(1)(layers.Concatenate()(wider)))
    x = layers.Conv1D(3, 2, activation="tanh")(layers.Reshape((25, 6))(x))
    return keras.Model(image, layers.Dense(3)(layers.GlobalMaxPooling1D()(x)))


def decoder() -> Any:
    """With a batch of any size, the file computes its shapes as it runs."""
    return keras.Sequential(
        [
            keras.Input((4,)),
            layers.Dense(18, activation="selu", **BIASED),
            layers.LayerNormalization(),
            layers.Reshape((3, 3, 2)),
            layers.Conv2DTranspose(4, 3, 2, "same", **BIASED),
            layers.PReLU("random_normal", shared_axes=[1, 2]),
            layers.UpSampling2D(interpolation="bilinear"),
            layers.Conv2D(2, 3, 2, activation="softplus", **BIASED),
        ]
    )


def any_batch() -> Any:
    return keras.Sequential([keras.Input((3, 2)), layers.SimpleRNN(4, unroll=True)])


def dilated() -> Any:
    """With a batch of any size, the file moves each phase into the batch and stores it as 1."""
    return keras.Sequential([keras.Input((8, 2)), layers.Conv1D(2, 3, dilation_rate=2, **BIASED)])


def recurrent(layer: Any) -> Any:
    return keras.Sequential([keras.Input((3, 2), batch_size=1), layer, layers.Dense(2)])


def two_ports() -> Any:
    inputs = [keras.Input((2,), batch_size=1, name=name) for name in ("speed", "angle")]
    x = layers.LayerNormalization()(layers.Concatenate()(inputs))
    return keras.Model(inputs, {name: layers.Dense(2)(x) for name in ("steer", "brake")})


def converted(model: Any, way: str) -> bytes:
    converter = tf.lite.TFLiteConverter.from_keras_model(model)
    if way != "float32":
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
    if way == "float16":
        converter.target_spec.supported_types = [tf.float16]
    if "int" in way:
        size = (40, 1, *model.input_shape[1:])
        samples = np.random.default_rng(1).normal(size=size).astype(np.float32)
        converter.representative_dataset = lambda: ([sample] for sample in samples)
    if way == "int16":
        wide = tf.lite.OpsSet.EXPERIMENTAL_TFLITE_BUILTINS_ACTIVATIONS_INT16_WEIGHTS_INT8
        converter.target_spec.supported_ops = [wide]
    if way.endswith("-ports"):
        port = tf.as_dtype(way.removesuffix("-ports"))
        converter.inference_input_type = converter.inference_output_type = port
    return bytes(converter.convert())


if __name__ == "__main__":
    keras.utils.set_random_seed(1)
    both_ways = layers.Bidirectional(layers.GRU(3, return_sequences=True))
    cases = [
        ("dense", dense(), "float32 int8-ports"),
        ("classifier", classifier(), "float32 float16 dynamic int8 uint8-ports int16"),
        ("blocks", blocks(), "float32 int8"),
        ("lstm", recurrent(layers.LSTM(4)), "float32"),
        ("gru", recurrent(both_ways), "float16"),
        ("unrolled_lstm", recurrent(layers.LSTM(4, unroll=True)), "int8"),
        ("unrolled_gru", recurrent(layers.GRU(4, unroll=True)), "float32 int8"),
        ("two_ports", two_ports(), "float32"),
        ("decoder", decoder(), "float32 int8"),
        ("any_batch", any_batch(), "int8"),
        ("dilated", dilated(), "float32"),
    ]
    with zipfile.ZipFile(Path(sys.argv[1], "keras.zip"), "w") as archive:
        for name, network, ways in cases:
            for way in ways.split():
                flat = converted(network, way)
                record(archive, f"{name}-{way}", flat, sys.argv[2:])
                if name == "dense":
                    Path(sys.argv[1], f"{name}_{way.removesuffix('-ports')}.tflite").write_bytes(
                        flat
                    )
