"""Writes small models of one operator each, with what each runtime computes for seeded inputs.

    python make_operators.py FOLDER SEEDS [MICRO]

It needs TensorFlow 2.19. MICRO is a program that runs TFLite Micro: it takes a model, a file of raw
inputs and a file for the raw outputs. Without it, no outputs of that runtime are recorded.
"""

import sys
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import flatbuffers
import numpy as np
from recording import record
from tensorflow.lite.python import schema_py_generated as schema

FLOAT, INT8, UINT8, INT16 = "float32", "int8", "uint8", "int16"


class Builder:
    """A model whose tensors have one type, and seeded scales. Every other seed makes many ties.

    A narrow one has biases of 32 bits for its activations of 16.
    """

    def __init__(self, seed: int, kind: str, narrow: bool) -> None:
        self.narrow = narrow
        self.random = np.random.default_rng(seed)
        self.ties = seed % 2 == 1
        self.kind = kind
        self.graph = schema.SubGraphT()
        self.graph.tensors, self.graph.operators, self.graph.inputs = [], [], []
        self.model = schema.ModelT()
        self.model.version, self.model.subgraphs = 3, [self.graph]
        self.model.buffers, self.model.operatorCodes = [schema.BufferT()], []

    def pick(self, low: int, high: int) -> int:
        return int(self.random.integers(low, high + 1))

    def scale(self, near: float) -> float:
        if self.ties:
            return float(2.0 ** round(np.log2(near)) * self.random.choice([0.5, 1, 1, 3]))
        return float(np.float32(near * self.random.uniform(0.5, 2)))

    def tensor(
        self,
        shape: Sequence[int],
        kind: str,
        scales: Any = None,
        zero: int = 0,
        axis: int = 0,
    ) -> int:
        tensor = schema.TensorT()
        tensor.name, tensor.shape = f"t{len(self.graph.tensors)}", list(shape)
        tensor.type = getattr(schema.TensorType, kind.upper())
        if scales is not None and kind != FLOAT:
            tensor.quantization = schema.QuantizationParametersT()
            tensor.quantization.scale = list(np.atleast_1d(scales))
            tensor.quantization.zeroPoint = [zero] * np.size(scales)
            tensor.quantization.quantizedDimension = axis
        self.graph.tensors.append(tensor)
        return len(self.graph.tensors) - 1

    def stored(self, values: Any, kind: str = "int32", **coding: Any) -> int:
        array = np.asarray(values).astype(kind)
        index = self.tensor(array.shape, kind, **coding)
        self.model.buffers.append(schema.BufferT())
        self.model.buffers[-1].data = np.frombuffer(array.tobytes(), np.uint8)
        self.graph.tensors[index].buffer = len(self.model.buffers) - 1
        return index

    def computed(self, shape: Sequence[int], reach: float = 4, kind: str = "") -> int:
        kind = kind or self.kind
        if kind == INT16:
            return self.tensor(shape, kind, self.scale(reach / 30000))
        zero = self.pick(-60, 60) + (128 if kind == UINT8 else 0)
        return self.tensor(shape, kind, self.scale(reach / 128), zero)

    def input(self, *shape: int, reach: float = 4, kind: str = "") -> int:
        self.graph.inputs.append(self.computed(shape, reach, kind))
        return int(self.graph.inputs[-1])

    def like(self, other: int, shape: Sequence[int]) -> int:
        index = self.tensor(shape, self.kind)
        self.graph.tensors[index].quantization = self.graph.tensors[other].quantization
        return index

    def fraction(self, shape: Sequence[int], signed: bool) -> int:
        """The output of a softmax, logistic or tanh, whose scale the kernels assume."""
        if self.kind == INT16:
            return self.tensor(shape, INT16, 2.0**-15)
        zero = (0 if self.kind == UINT8 else -128) + (128 if signed else 0)
        return self.tensor(shape, self.kind, 2.0 ** (-7 if signed else -8), zero)

    def scale_of(self, tensor: int) -> Any:
        return np.float32(self.graph.tensors[tensor].quantization.scale)

    def weights(
        self,
        x: int,
        shape: Sequence[int],
        axis: int,
        channels: bool,
        dynamic: bool = False,
    ) -> list[int]:
        """Weights and a bias."""
        count, terms = shape[axis], np.prod(shape) / shape[axis]
        shifts = self.random.normal(size=count)
        if self.kind == FLOAT and not dynamic:
            values = self.random.normal(size=shape) / terms**0.5
            return [self.stored(values, FLOAT), self.stored(shifts, FLOAT)]
        most = 4 if self.ties else 127
        codes = self.random.integers(-most, most + 1, shape)
        several = channels and self.kind != UINT8
        scales = [self.scale(1 / most / terms**0.5) for _ in range(count if several else 1)]
        if self.kind == UINT8:
            weights = self.stored(np.clip(codes + 120, 0, 255), UINT8, scales=scales, zero=120)
        else:
            weights = self.stored(codes, INT8, scales=scales, axis=axis)
        if dynamic:
            return [weights, self.stored(shifts, FLOAT)]
        units = self.scale_of(x) * np.float32(scales)
        kind = "int64" if self.kind == INT16 and not self.narrow else "int32"
        return [weights, self.stored(shifts / units, kind, scales=units)]

    def node(self, name: str, inputs: list[int], output: Any, table: str = "", **set_: Any) -> Any:
        code, node = schema.OperatorCodeT(), schema.OperatorT()
        code.builtinCode = getattr(schema.BuiltinOperator, name)
        code.deprecatedBuiltinCode = min(127, code.builtinCode)
        code.version = 2 if name == "BROADCAST_TO" else 1
        node.opcodeIndex, node.inputs = len(self.model.operatorCodes), inputs
        node.outputs = self.graph.outputs = list(np.atleast_1d(output))
        if table:
            node.builtinOptionsType = getattr(schema.BuiltinOptions, table + "Options")
            node.builtinOptions = getattr(schema, table + "OptionsT")()
            vars(node.builtinOptions).update(set_, quantizedBiasType=2 if self.narrow else 0)
        self.model.operatorCodes.append(code)
        self.graph.operators.append(node)
        return node

    def window(self, taps: Sequence[int], dilations: Sequence[int] = (1, 1)) -> tuple[Any, Any]:
        """Options for an image of 7 by 6, and the size of the result."""
        same, strides = self.pick(0, 1), [self.pick(1, 3), self.pick(1, 2)]
        spans = np.ones(2, int) if same else (np.array(taps) - 1) * dilations + 1
        size = (np.array([7, 6]) - spans) // strides + 1
        options = {"padding": 1 - same, "strideH": strides[0], "strideW": strides[1]}
        return {**options, "fusedActivationFunction": self.pick(0, 3)}, size

    def finished(self) -> bytes:
        builder = flatbuffers.Builder()
        builder.Finish(self.model.Pack(builder), b"TFL3")
        return bytes(builder.Output())


def convolution(b: Builder, name: str, variant: str) -> None:
    taps, dilations = [b.pick(1, 3), b.pick(1, 3)], [b.pick(1, 2), b.pick(1, 2)]
    options, size = b.window(taps, dilations)
    options.update(dilationHFactor=dilations[0], dilationWFactor=dilations[1])
    x = b.input(1, 7, 6, 4)
    dynamic, channels = "dynamic" in variant, "tensor" not in variant
    if name == "CONV_2D":
        shape = [6, *taps, 2 if "grouped" in variant else 4]
        weights = b.weights(x, shape, 0, channels, dynamic)
        b.node(name, [x, *weights], b.computed([1, *size, 6]), "Conv2D", **options)
    else:
        depth = b.pick(1, 2)
        weights = b.weights(x, [1, *taps, 4 * depth], 3, channels, dynamic)
        output = b.computed([1, *size, 4 * depth])
        b.node(
            name,
            [x, *weights],
            output,
            "DepthwiseConv2D",
            depthMultiplier=depth,
            **options,
        )


def halves(b: Builder, name: str, variant: str) -> None:
    """A layer with float16 weights and bias. One may be float32, or be read by a sum too."""

    def widened(shape: list[int], part: str) -> int:
        values = b.random.normal(size=shape) / 4
        if variant == f"float-{part}":
            return b.stored(values, FLOAT)
        wide = b.computed(shape)
        b.node("DEQUANTIZE", [b.stored(values, "float16")], wide)
        return wide

    shape = [1, 3, 3, 4]
    x, y = b.input(*shape), b.computed(shape)
    filters = {"CONV_2D": [4, 3, 3, 4], "DEPTHWISE_CONV_2D": shape, "FULLY_CONNECTED": [4, 4]}
    inputs = [x, widened(filters[name], "weights"), widened([4], "bias")]
    options = {"strideH": 1, "strideW": 1, "depthMultiplier": 1, "keepNumDims": True}
    b.node(name, inputs, y, name.title().replace("_", ""), **options)
    if variant == "shared":
        b.node("ADD", [y, inputs[2]], b.computed(shape), "Add")


def sizes(b: Builder, values: list[int], variant: str) -> int:
    """XNNPACK leaves a node to LiteRT if these are computed, as with a batch of any size."""
    if variant != "computed":
        return b.stored(values)
    computed = b.tensor([len(values)], "int32")
    b.node("RESHAPE", [b.stored(values), b.stored([len(values)])], computed)
    return computed


def transposed(b: Builder, name: str, variant: str) -> None:
    taps = [b.pick(1, 4), b.pick(2, 3)]
    options, size = b.window(taps)
    x, shape = b.input(1, *size, 3), [1, 7, 6, 2]
    weights, bias = b.weights(x, [2, *taps, 3], 0, True, variant == "dynamic")
    inputs = [sizes(b, shape, variant), weights, x] + ([] if variant == "unbiased" else [bias])
    b.node(name, inputs, b.computed(shape), "TransposeConv", **options)


def dense(b: Builder, name: str, variant: str) -> None:
    rows, width, keep = b.pick(1, 3), b.pick(3, 20), b.pick(0, 1)
    x = b.input(1, rows, width)
    weights, bias = b.weights(x, [9, width], 0, "tensor" not in variant, "dynamic" in variant)
    inputs = [x, weights, -1 if "unbiased" in variant else bias]
    options = {
        "keepNumDims": keep,
        "asymmetricQuantizeInputs": "centred" not in variant,
    }
    output = b.computed([1, rows, 9][1 - keep :])
    b.node(
        name,
        inputs,
        output,
        "FullyConnected",
        fusedActivationFunction=b.pick(0, 3),
        **options,
    )


def flattening(b: Builder, name: str, variant: str) -> None:
    x = b.input(1, 3, 4)
    weights = b.weights(x, [5, 12], 0, False, variant == "flat-dynamic")
    b.node(name, [x, *weights], b.computed([1, 5]), "FullyConnected", asymmetricQuantizeInputs=True)


def pool(b: Builder, name: str, _: str) -> None:
    taps = [b.pick(1, 4), b.pick(2, 3)]
    options, size = b.window(taps)
    x = b.input(1, 7, 6, 3)
    output = b.like(x, [1, *size, 3])
    b.node(
        name,
        [x],
        output,
        "Pool2D",
        filterHeight=taps[0],
        filterWidth=taps[1],
        **options,
    )


def reduction(b: Builder, name: str, _: str) -> None:
    axes, keep = [(1, 2), (1, 2), (-1,), (1,)][b.pick(0, 3)], b.pick(0, 1)
    x = b.input(1, b.pick(2, 5), 4, 6)
    shape = np.zeros(b.graph.tensors[x].shape).sum(axes, keepdims=bool(keep)).shape
    picks = name in ("REDUCE_MAX", "REDUCE_MIN")
    output = b.like(x, shape) if picks else b.computed(shape, 20 if name == "SUM" else 2)
    b.node(name, [x, b.stored(axes)], output, "Reducer", keepDims=keep)


def tied_mean(b: Builder, name: str, _: str) -> None:
    """One sum in 14 is a tie, and float32 does not hold the factor."""
    x, y = b.tensor([1, 6, 7, 32], b.kind, 3 / 32, 170), b.tensor([1, 32], b.kind, 1 / 32, 153)
    b.graph.inputs.append(x)
    b.node(name, [x, b.stored([1, 2])], y, "Reducer")


def binary(b: Builder, name: str, variant: str) -> None:
    shape = [1, 3, 4, 5]
    x = b.input(*shape)
    if name in ("MAXIMUM", "MINIMUM"):
        b.graph.inputs.append(b.like(x, [5]))
        b.node(name, b.graph.inputs, b.like(x, shape))
        return
    y = b.input(
        *[shape, [1, 1, 1, 5], [5]][b.pick(0, 2)],
        reach=0.002 if variant == "tiny" else 3,
    )
    if variant == "stored":
        y = b.graph.inputs.pop()
        values = b.random.integers(1, 128, b.graph.tensors[y].shape)
        coding = b.graph.tensors[y].quantization
        y = b.stored(values, b.kind)
        b.graph.tensors[y].quantization = coding
    table = name.title() if len(name) == 3 else ""
    options = {"fusedActivationFunction": b.pick(0, 3), "potScaleInt16": False}
    inputs = [y, x] if name == "SUB" and b.pick(0, 1) else [x, y]
    b.node(name, inputs, b.computed(shape, 6), table, **options)


def unary(b: Builder, name: str, variant: str) -> None:
    shape = [2, 3, b.pick(2, 20)]
    reach = [2, 8, 20][b.pick(0, 2)]
    x = b.input(*shape, reach=reach, kind=variant.removeprefix("falling"))
    if name == "SOFTMAX":
        b.node(
            name,
            [x],
            b.fraction(shape, False),
            "Softmax",
            beta=[1, 1, 0.7][b.pick(0, 2)],
        )
    elif name in ("LOGISTIC", "TANH"):
        b.node(name, [x], b.fraction(shape, name == "TANH"))
    elif variant == "falling":
        b.node(name, [x], b.like(x, shape), "LeakyRelu", alpha=-0.5)
    elif name == "LEAKY_RELU":
        b.node(name, [x], b.computed(shape, reach), "LeakyRelu", alpha=b.pick(1, 5) / 10)
    elif name == "EXP" and b.kind != FLOAT:
        b.graph.tensors[x].quantization.scale = [b.scale(0.02)]
        b.node(name, [x], b.computed(shape, reach))
    else:
        if name == "RSQRT":
            b.graph.tensors[x].quantization.zeroPoint = [-128]
        b.node(name, [x], b.computed(shape, reach, FLOAT if name == "DEQUANTIZE" else ""))


def selected(b: Builder, name: str, _: str) -> None:
    """The input where it passes a stored limit, and another elsewhere."""
    x, above = b.input(5, 16, reach=0.2), b.tensor([5, 16], "bool")
    b.graph.inputs.append(b.like(x, [5, 16]))
    limit = b.stored(b.pick(-1, 1), b.kind, scales=b.scale(0.01))
    b.node("GREATER", [x, limit], above)
    b.node(name, [above, *b.graph.inputs], b.like(x, [5, 16]))


def lstm(b: Builder, name: str, variant: str) -> None:
    size, time_first = [5, 17][b.pick(0, 1)], b.pick(0, 1)
    shape = [6, 2] if time_first else [2, 6]
    x, output = b.input(*shape, 3), b.computed([*shape, size], 1)
    hidden = b.like(output, [2, size])
    memory = b.tensor([2, size], FLOAT if b.kind == FLOAT else INT16, 2.0 ** -b.pick(10, 14))
    b.graph.tensors[hidden].isVariable = b.graph.tensors[memory].isVariable = True
    gates = [b.weights(x, [size, 3], 0, False, bool(variant)) for _ in range(4)]
    again = [b.weights(hidden, [size, size], 0, False, bool(variant))[0] for _ in range(4)]
    inputs = [
        x,
        *(g[0] for g in gates),
        *again,
        -1,
        -1,
        -1,
        *(g[1] for g in gates),
        -1,
        -1,
    ]
    node = b.node(
        name,
        [*inputs, hidden, memory, -1, -1, -1, -1],
        output,
        "UnidirectionalSequenceLSTM",
        fusedActivationFunction=4,
        cellClip=[0, 0.75, 10][b.pick(0, 2)],
        timeMajor=time_first,
        asymmetricQuantizeInputs=variant == "dynamic",
    )
    if b.kind == INT8:
        node.intermediates = [b.tensor([0], FLOAT) for _ in range(4)] + [b.like(output, [0])]


def layout(b: Builder, name: str, variant: str) -> None:
    x = b.input(1, 4, 6, 4)
    corners = b.pick(0, 2)
    resize = {"alignCorners": corners == 1, "halfPixelCenters": corners == 2}
    size, pads = [b.pick(2, 9), b.pick(2, 9)], [[0, 0], [1, 2], [3, 0], [0, 1]]
    masks = {"beginMask": 2, "endMask": 4, "shrinkAxisMask": 8}
    # The stored inputs, the shapes of the outputs, and the options.
    rows: dict[str, tuple[list[Any], list[list[int]], str, dict[str, Any]]] = {
        "RESHAPE": ([[-1, 8]], [[12, 8]], "", {}),
        "SQUEEZE": ([], [[4, 6, 4]], "Squeeze", {}),
        "EXPAND_DIMS": ([[-2]], [[1, 4, 6, 1, 4]], "", {}),
        "TRANSPOSE": ([[2, 0, 3, 1]], [[6, 1, 4, 4]], "", {}),
        "TILE": ([[1, 2, 1, 1]], [[1, 8, 6, 4]], "", {}),
        "BROADCAST_TO": ([[2, 4, 6, 4]], [[2, 4, 6, 4]], "", {}),
        "SLICE": ([[0, 1, 2, 0], [1, -1, 3, 2]], [[1, 3, 3, 2]], "", {}),
        "STRIDED_SLICE": (
            [[0, 1, -2, -1], [1, 9, 3, 0], [1, 2, -2, 1]],
            [[1, 2, 3]],
            "StridedSlice",
            masks,
        ),
        "SPLIT_V": (
            [[1, -1], 2],
            [[1, 4, 1, 4], [1, 4, 5, 4]],
            "SplitV",
            {"numSplits": 2},
        ),
        "UNPACK": ([], [[1, 4, 6]] * 4, "Unpack", {"num": 4, "axis": -1}),
        "GATHER": ([[[5, 0]]], [[1, 4, 1, 2, 4]], "Gather", {"axis": 2}),
        "REVERSE_V2": ([[2]], [[1, 4, 6, 4]], "", {}),
        "PAD": ([pads], [[1, 7, 9, 5]], "", {}),
        "MIRROR_PAD": ([pads], [[1, 7, 9, 5]], "MirrorPad", {}),
        "RESIZE_NEAREST_NEIGHBOR": (
            [size],
            [[1, *size, 4]],
            "ResizeNearestNeighbor",
            resize,
        ),
        "RESIZE_BILINEAR": ([size], [[1, *size, 4]], "ResizeBilinear", resize),
        "SPACE_TO_DEPTH": ([], [[1, 2, 3, 16]], "SpaceToDepth", {"blockSize": 2}),
        "DEPTH_TO_SPACE": ([], [[1, 8, 12, 1]], "DepthToSpace", {"blockSize": 2}),
        "SPACE_TO_BATCH_ND": ([[2, 3], [[1, 1], [0, 3]]], [[6, 3, 3, 4]], "", {}),
    }
    if name in ("CONCATENATION", "PACK"):
        b.graph.inputs.append(b.like(x, [1, 4, 6, 4]))
        shape = [1, 4, 6, 2, 4] if name == "PACK" else [1, 4, 12, 4]
        b.node(name, b.graph.inputs, b.like(x, shape), name.title(), axis=-2, valuesCount=2)
    elif name == "BATCH_TO_SPACE_ND":
        b.graph.tensors[x].shape = [6, 2, 3, 2]
        b.node(
            name,
            [x, b.stored([2, 3]), b.stored([[1, 0], [2, 1]])],
            b.like(x, [1, 3, 6, 2]),
        )
    elif variant == "rescaled":
        b.node(name, [x, b.stored([2])], b.computed([1, 4, 6, 4]))
    elif name == "BATCH_MATMUL":
        inputs = [x, b.input(4, 5, 6)]
        b.node(name, inputs, b.computed([1, 4, 4, 5]), "BatchMatMul", adjX=True, adjY=True)
    else:
        stored, shapes, table, options = rows[name]
        inputs = [x, *(sizes(b, values, variant) for values in stored)]
        b.node(name, inputs, [b.like(x, shape) for shape in shapes], table, **options)


ALL = f"{FLOAT} {INT8} {UINT8} {INT16}"
CODES = f"{INT8} {UINT8} {INT16}"
CASES = [
    (convolution, "CONV_2D DEPTHWISE_CONV_2D", ALL, [""]),
    (convolution, "CONV_2D", f"{FLOAT} {INT8}", ["grouped"]),
    (convolution, "CONV_2D DEPTHWISE_CONV_2D", INT8, ["tensor"]),
    (convolution, "CONV_2D DEPTHWISE_CONV_2D", FLOAT, ["dynamic"]),
    (convolution, "CONV_2D", FLOAT, ["dynamic-tensor"]),
    (transposed, "TRANSPOSE_CONV", ALL, ["", "unbiased"]),
    (transposed, "TRANSPOSE_CONV", FLOAT, ["dynamic"]),
    (dense, "FULLY_CONNECTED", ALL, ["", "unbiased"]),
    (dense, "FULLY_CONNECTED", f"{INT8} {INT16}", ["tensor", "tensor-unbiased"]),
    (
        dense,
        "FULLY_CONNECTED",
        FLOAT,
        ["dynamic", "dynamic-tensor", "dynamic-tensor-centred"],
    ),
    (convolution, "CONV_2D", INT16, ["narrow"]),
    (transposed, "TRANSPOSE_CONV", INT16, ["narrow"]),
    (dense, "FULLY_CONNECTED", INT16, ["narrow"]),
    (pool, "AVERAGE_POOL_2D MAX_POOL_2D", ALL, [""]),
    (reduction, "MEAN REDUCE_MAX REDUCE_MIN", ALL, [""]),
    (reduction, "SUM REDUCE_PROD", FLOAT, [""]),
    (binary, "ADD SUB MUL", ALL, ["", "stored"]),
    (binary, "ADD SUB MUL", INT8, ["tiny"]),
    (binary, "MAXIMUM MINIMUM", f"{FLOAT} {INT8}", [""]),
    (binary, "DIV PRELU SQUARED_DIFFERENCE", FLOAT, ["stored"]),
    (unary, "SOFTMAX LOGISTIC TANH RELU RELU6 LEAKY_RELU", ALL, [""]),
    (unary, "HARD_SWISH RELU_N1_TO_1 RELU_0_TO_1", f"{FLOAT} {INT8} {UINT8}", [""]),
    (unary, "ABS NEG ELU EXP SQUARE SIN COS GELU LOG_SOFTMAX", FLOAT, [""]),
    (unary, "QUANTIZE", f"{INT8} {UINT8}", [FLOAT, INT8, UINT8]),
    (unary, "QUANTIZE", f"{INT8} {INT16}", [INT16]),
    (unary, "QUANTIZE", INT16, [FLOAT]),
    (unary, "DEQUANTIZE", CODES, [""]),
    (lstm, "UNIDIRECTIONAL_SEQUENCE_LSTM", f"{FLOAT} {INT8}", [""]),
    (lstm, "UNIDIRECTIONAL_SEQUENCE_LSTM", FLOAT, ["dynamic", "dynamic-centred"]),
    (
        layout,
        "RESHAPE SQUEEZE EXPAND_DIMS TRANSPOSE TILE BROADCAST_TO SLICE",
        INT8,
        [""],
    ),
    (
        layout,
        "STRIDED_SLICE SPLIT_V UNPACK GATHER REVERSE_V2 PAD MIRROR_PAD",
        INT8,
        [""],
    ),
    (
        layout,
        "RESIZE_NEAREST_NEIGHBOR SPACE_TO_DEPTH DEPTH_TO_SPACE CONCATENATION",
        INT8,
        [""],
    ),
    (layout, "SPACE_TO_BATCH_ND BATCH_TO_SPACE_ND PACK", INT8, [""]),
    (layout, "RESIZE_BILINEAR BATCH_MATMUL", FLOAT, [""]),
    (transposed, "TRANSPOSE_CONV", INT8, ["computed"]),
    (layout, "RESIZE_BILINEAR", f"{INT8} {INT16}", ["", "computed"]),
    (binary, "PRELU SQUARED_DIFFERENCE", INT8, ["", "stored"]),
    (binary, "PRELU", UINT8, ["stored"]),
    (unary, "ABS ELU EXP LOG GELU RSQRT", INT8, [""]),
    (selected, "SELECT SELECT_V2", f"{FLOAT} {INT8}", [""]),
    (layout, "REVERSE_V2", f"{INT8} {INT16}", ["rescaled"]),
    (
        halves,
        "CONV_2D DEPTHWISE_CONV_2D FULLY_CONNECTED",
        FLOAT,
        ["halves", "shared", "float-weights", "float-bias"],
    ),
    (flattening, "FULLY_CONNECTED", f"{FLOAT} {INT8}", ["flat"]),
    (flattening, "FULLY_CONNECTED", FLOAT, ["flat-dynamic"]),
    (tied_mean, "MEAN", UINT8, ["tied"]),
    (unary, "LEAKY_RELU", f"{INT8} {INT16}", ["falling"]),
]


def models(seeds: int) -> Iterator[tuple[str, bytes]]:
    count = 0
    for make, names, kinds, variants in CASES:
        for name in names.split():
            for kind in kinds.split():
                for variant in variants:
                    for seed in range(seeds):
                        builder = Builder(1000 * count + seed, kind, variant == "narrow")
                        make(builder, name, variant)
                        parts = filter(None, [name, kind, variant, str(seed)])
                        yield "-".join(parts), builder.finished()
                    count += 1


def refused(name: str, table: str = "", **options: Any) -> bytes:
    b = Builder(0, FLOAT, narrow=False)
    x = b.input(1, 4)
    b.node(name, [x, x], b.computed([1, 4]), table, **options)
    return b.finished()


def marked(key: str, value: str) -> bytes:
    b = Builder(0, FLOAT, narrow=False)
    b.node("RELU", [b.input(1, 4)], b.computed([1, 4]))
    b.stored(list(value.encode()), UINT8)
    b.model.metadata = [schema.MetadataT()]
    b.model.metadata[0].name, b.model.metadata[0].buffer = key, len(b.model.buffers) - 1
    return b.finished()


if __name__ == "__main__":
    Path(sys.argv[1], "unread_operator.tflite").write_bytes(refused("ATAN2"))
    tanh = refused("ADD", "Add", fusedActivationFunction=4)
    Path(sys.argv[1], "unread_option.tflite").write_bytes(tanh)
    halves = marked("reduced_precision_support", "fp16accfp16")
    Path(sys.argv[1], "sums_in_float16.tflite").write_bytes(halves)
    Path(sys.argv[1], "compressed.tflite").write_bytes(marked("COMPRESSION_METADATA", "tables"))
    grouped = Builder(0, FLOAT, narrow=False)
    convolution(grouped, "CONV_2D", "dynamic-tensor-grouped")
    Path(sys.argv[1], "groups_with_one_scale.tflite").write_bytes(grouped.finished())
    with zipfile.ZipFile(Path(sys.argv[1], "operators.zip"), "w") as archive:
        for title, model in models(int(sys.argv[2])):
            record(archive, title, model, sys.argv[3:])
