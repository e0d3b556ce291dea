"""Records what onnxruntime computes for small seeded models, for OnnxRuntimeTest.

    python record.py onnxruntime.zip [ROUNDS]

Needs an x86 CPU with VNNI, and valgrind, which presents one with AVX2 alone. Each case has a model,
its inputs as float32, and its outputs on both. A name that starts with "float" ends in float32
arithmetic, whose last digits are not compared. One with "near" has a kernel that is only bounded.
"""

import io
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument

Array = np.ndarray[Any, Any]
SAMPLES = 4
rng = np.random.default_rng(21)


def pick(*choices: Any) -> Any:
    return choices[rng.integers(len(choices))]


def floats(*shape: int) -> Array:
    return np.asarray(rng.normal(size=shape), np.float32)


def longs(*values: int) -> Array:
    return np.array(values, np.int64)


def codes(kind: Any, *shape: int) -> Array:
    return np.asarray(rng.integers(np.iinfo(kind).min, np.iinfo(kind).max + 1, shape), kind)


class Builder:
    """A model of one input. Where its scales are powers of two, many values are ties."""

    def __init__(self, *shape: int) -> None:
        self.shape = shape
        self.opset = 21
        self.batch: int | str = shape[0]
        self.kind = pick(np.uint8, np.int8)
        self.ties = bool(rng.integers(2))
        self.nodes: list[Any] = []
        self.stored: list[Any] = []

    def name(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        self.stored.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.stored)}"))
        return str(self.stored[-1].name)

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        domain = "com.microsoft" if kind.startswith("ms:") else ""
        names = [self.name(value) for value in inputs]
        output = f"t{len(self.nodes)}"
        operator = kind.removeprefix("ms:")
        self.nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def scale(self, size: float, *shape: int) -> Array:
        sizes = size * rng.uniform(0.7, 1.4, shape)
        return np.asarray(2 ** np.round(np.log2(sizes)) if self.ties else sizes, np.float32)

    def grid(self, size: float, lowest: bool = False) -> list[str]:
        middle = np.iinfo(self.kind).min + (0 if lowest else rng.integers(90, 160))
        return [self.name(self.scale(size)), self.name(np.array(middle, self.kind))]

    def quantised(self) -> list[str]:
        grid = self.grid(0.02)
        return [self.op("QuantizeLinear", "x", *grid), *grid]

    def pair(self, x: str, size: float = 0.02, lowest: bool = False) -> str:
        grid = self.grid(size, lowest)
        return self.op("DequantizeLinear", self.op("QuantizeLinear", x, *grid), *grid)

    def ending(self, kind: str, size: float, *inputs: Any, last: Any = None, **more: Any) -> str:
        grid = self.grid(size, "Soft" in kind or "Sigm" in kind)
        y = self.op(kind, *inputs, *grid, *([] if last is None else [last]), **more)
        return self.op("DequantizeLinear", y, *grid)

    def weights(self, axis: int, *shape: int) -> list[Array]:
        kind = np.int8 if self.kind == np.int8 else pick(np.int8, np.int8, np.uint8)
        each = pick((), (shape[axis],))
        zero = np.full(each, pick(0, 0, 5) + (128 if kind == np.uint8 else 0), kind)
        return [codes(kind, *shape), self.scale(0.002, *each), zero]

    def numbers(self, axis: int, *shape: int) -> str:
        return self.op("DequantizeLinear", *self.weights(axis, *shape), axis=axis)

    def model(self, y: str) -> bytes:
        port = helper.make_tensor_value_info
        graph = helper.make_graph(
            self.nodes,
            "case",
            [port("x", TensorProto.FLOAT, (self.batch, *self.shape[1:]))],
            [port(y, TensorProto.FLOAT, None)],
            self.stored,
        )
        opsets = [helper.make_opsetid("", self.opset), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
        return bytes(model.SerializeToString())


Case = tuple[Builder, str]


def bias(size: int) -> Array:
    return np.asarray(rng.integers(-9000, 9000, size), np.int32)


def conv() -> Case:
    inputs, outputs, groups = pick(
        (3, 4, 1), (4, 16, 1), (16, 16, 16), (3, 3, 3), (2, 4, 2), (6, 4, 2)
    )
    b, taps = Builder(pick(1, 2), inputs, 4, 5), pick([1, 1], [3, 3], [2, 3])
    weights = b.weights(0, outputs, inputs // groups, *taps)
    shape = {"group": groups, "pads": pick([0] * 4, [1, 0, 1, 2]), "strides": pick([1, 1], [2, 1])}
    return b, b.ending("QLinearConv", 0.02, *b.quantised(), *weights, last=bias(outputs), **shape)


def matmul() -> Case:
    b = Builder(*pick((1,), (3,), (2, 2)), pick(2, 7, 33))
    return b, b.ending("QLinearMatMul", 0.02, *b.quantised(), *b.weights(1, b.shape[-1], 6))


def gemm() -> Case:
    left, right = pick(0, 0, 1), pick(0, 1)
    b = Builder(*[(3, 9), (9, 3)][left])
    weights = b.weights(1 - right, *[(9, 5), (5, 9)][right])
    options = {"transA": left, "transB": right, "alpha": pick(1.0, 0.7)}
    return b, b.ending("ms:QGemm", 0.02, *b.quantised(), *weights, bias(5), **options)


def binary() -> Case:
    b = Builder(2, 4, 16)
    other = [codes(b.kind, *pick((), (16,), (4, 1), (2, 4, 16))), *b.grid(0.02)]
    sides = [b.quantised(), pick(other, other, b.quantised())][:: pick(1, -1)]
    return b, b.ending(pick("ms:QLinearAdd", "ms:QLinearMul"), 0.04, *sides[0], *sides[1])


def pool() -> Case:
    b = Builder(1, 6, 4, 6)
    padded = {"kernel_shape": [3, 2], "pads": [1, 0, 1, 1], "count_include_pad": pick(0, 1)}
    shape = pick({}, {"kernel_shape": [4, 6]}, {"kernel_shape": [2, 2]}, padded)
    kind = "ms:QLinearAveragePool" if shape else "ms:QLinearGlobalAveragePool"
    return b, b.ending(kind, 0.02 if len(shape) > 1 else 0.007, *b.quantised(), **shape)


def table() -> Case:
    b = Builder(200)
    if pick(True, False):
        return b, b.ending("ms:QLinearSigmoid", 0.004, *b.quantised())
    return b, b.ending("ms:QLinearLeakyRelu", 0.02, *b.quantised(), alpha=pick(0.1, 0.25))


def softmax() -> Case:
    b = Builder(4, 3, pick(3, 10))
    grid = b.grid(0.06)
    x = b.op("QuantizeLinear", b.op("Mul", "x", np.float32(4)), *grid)
    options = {"axis": pick(1, -1), "opset": pick(11, 13)}
    return b, b.ending("ms:QLinearSoftmax", 0.004, x, *grid, **options)


def concat() -> Case:
    b = Builder(2, 30)
    grid = b.grid(0.03)
    y = b.op("ms:QLinearConcat", *grid, *b.quantised(), *b.quantised(), axis=1)
    return b, b.op("DequantizeLinear", y, *grid)


def group() -> Case:
    """A node between quantisers, with what may make or break its fusion around it."""
    b = Builder(1, 4, 2, 4)
    b.ties = False
    x = b.pair("x")
    shared = pick(False, False, True)
    same = [b.op("Identity", x), b.op("Mul", x, np.float32(1)), b.op("Cast", x, to=1)]
    moved = [b.op("Transpose", x, perm=[0, 3, 2, 1]), b.op("MaxPool", x, kernel_shape=[1, 1])]
    y = pick(x, x, x, pick(*same), b.pair(x), pick(*moved))
    kind = pick("Conv", "Conv", "MatMul", "MatMul", "Gemm", "Gemm", "Add", "Softmax", "AveragePool")
    if kind in ("MatMul", "Gemm"):
        y = pick(b.op("Reshape", y, longs(8, 4)), b.op("Flatten", y, axis=3))
    shape = (4, 4, 1, 1) if kind == "Conv" else (4, 4)
    axis = 0 if kind == "Conv" else 1
    weights = b.numbers(axis, *shape)
    weights = pick(weights, weights, floats(*shape) / 8, b.pair(b.name(floats(*shape) / 8), 0.002))
    if kind == "MatMul":
        y = b.op(kind, y, weights)
        y = pick(y, y, b.op("Add", y, floats(4)))
    elif kind in ("Conv", "Gemm"):
        stored = b.op("DequantizeLinear", bias(4), np.float32(4e-5))
        y = b.op(kind, y, weights, *pick([], [floats(4)], [stored]))
    elif kind == "Add":
        y = b.op(kind, y, b.pair("x"))
    else:
        y = b.op(kind, y, **({} if kind == "Softmax" else {"kernel_shape": [2, 2]}))
    grid = b.grid(0.004 if kind == "Softmax" else 0.01, pick(True, False))
    top = 255 * numpy_helper.to_array(b.stored[-2]) * np.float32(pick(0.5, 0.9995, 2))
    clipped = b.op("Clip", y, np.float32(0), top)
    y = pick(y, y, b.op("Relu", y), clipped, b.op("Reshape", y, longs(-1)))
    y = b.op("DequantizeLinear", b.op("QuantizeLinear", y, *grid), *grid)
    if shared:
        y = b.op("Concat", b.op("Reshape", y, longs(-1)), b.op("Reshape", x, longs(-1)), axis=0)
    return b, y


def float_dynamic() -> Case:
    b = Builder(2, 9)
    weights = b.weights(1, 9, 4)
    if pick(True, False):
        return b, b.op("ms:DynamicQuantizeMatMul", "x", *weights)
    b.nodes.append(helper.make_node("DynamicQuantizeLinear", ["x"], ["q", "step", "zero"]))
    sums = b.op("Cast", b.op("MatMulInteger", "q", weights[0], "zero", weights[2]), to=1)
    return b, b.op("Mul", sums, b.op("Mul", "step", weights[1]))


def float_sums() -> Case:
    b = Builder(1, 3, 3, 4)
    q, _, zero = b.quantised()
    if pick(True, False):
        return b, b.op("Cast", b.op("MatMulInteger", q, b.weights(1, 4, 3)[0], zero), to=1)
    kind = pick(np.uint8, np.int8) if b.kind == np.uint8 else np.int8
    return b, b.op("Cast", b.op("ConvInteger", q, codes(kind, 2, 3, 2, 2), zero), to=1)


def float_weights() -> Case:
    b = Builder(*pick((2,), (1, 2)), 40)
    x, weights = pick("x", "x", b.pair("x")), b.numbers(1, 40, 5)
    flipped = b.op("DequantizeLinear", codes(np.int8, 5, 40), np.float32(0.002), np.int8(0))
    y = b.op("MatMul", x, pick(weights, weights, b.op("Transpose", flipped)))
    if len(b.shape) == 2 and pick(True, False):
        y = b.op("Gemm", x, weights, pick(floats(5), floats(1, 5)))
    elif len(b.shape) == 2 or x == "x":
        y = pick(y, *[b.op("Add", y, floats(*shape)) for shape in [(5,), (2, 5), (3, 2, 5)]])
    return b, pick(y, b.op("Relu", y), b.op("Neg", b.op("Relu", y)))


def float_packed() -> Case:
    b, bits, block = Builder(pick(1, 3), 48), pick(2, 4, 4, 8, 8), pick(16, 32, 128)
    blocks = -(-48 // block)
    packed, scales = codes(np.uint8, 4, blocks, block * bits // 8), b.scale(0.01, 4 * blocks)
    zeros = pick([], [codes(np.uint8, 4 * -(-blocks * bits // 8))])
    level = pick(0, 1, 2, 3, 4, 4, 4, 4)
    options = {"K": 48, "N": 4, "bits": bits, "block_size": block, "accuracy_level": level}
    return b, b.op("ms:MatMulNBits", "x", packed, scales, *zeros, **options)


def float_half() -> Case:
    b = Builder(2, 6)
    y = b.op("Cast", "x", to=TensorProto.FLOAT16)
    if pick(True, False, False):
        grid = [np.float16(0.03), np.array(3, b.kind)]
        y = b.op("DequantizeLinear", b.op("QuantizeLinear", y, *grid), *grid)
    else:
        y = b.op("Gemm", y, floats(6, 6).astype(np.float16), floats(6).astype(np.float16))
        y = b.op(pick("Relu", "Tanh", "Softmax", "Sigmoid"), y)
        y = b.op("Mul", y, floats(6).astype(np.float16))
    return b, b.op("Cast", y, to=TensorProto.FLOAT)


def between(operator: Callable[[Builder, str], str]) -> Case:
    """A node between equal quantisers."""
    b = Builder(1, 3, 4, 4)
    grid = b.grid(0.02)
    x = b.op("DequantizeLinear", b.op("QuantizeLinear", "x", *grid), *grid)
    y = b.op("DequantizeLinear", b.op("QuantizeLinear", operator(b, x), *grid), *grid)
    return b, y


def resize() -> Case:
    scales = np.array([1, 1, pick(2, 0.5), pick(2, 4)], np.float32)
    mapping = {"coordinate_transformation_mode": pick("half_pixel", "asymmetric")}
    return between(lambda b, x: b.op("Resize", x, "", scales, mode="linear", **mapping))


def near_resize() -> Case:
    sizes = longs(1, 3, 7, 3)
    mapping = {"coordinate_transformation_mode": pick("half_pixel", "align_corners")}
    return between(lambda b, x: b.op("Resize", x, "", "", sizes, mode="linear", **mapping))


def near_mean() -> Case:
    return between(lambda b, x: b.op("ReduceMean", x, longs(2)))


def saturating(b: Builder, x: str) -> str:
    """A convolution whose fusion shows on a CPU without VNNI."""
    weights = np.asarray(rng.choice([-127, 127], (4, 4, 1, 1)), np.int8)
    return b.op("Conv", x, b.op("DequantizeLinear", weights, np.float32(0.002), np.int8(0)))


def shaped() -> Case:
    """A Shape is a second reader only if the session keeps it."""
    b = Builder(1, 4, 2, 2)
    b.batch, b.opset = pick(1, "n", "n"), pick(17, 21)
    sums = saturating(b, b.pair("x"))
    y = b.pair(sums)
    size = b.op("Gather", b.op("Shape", pick(sums, y)), np.int64(0))
    target = b.op("Concat", b.op("Unsqueeze", size, longs(0)), longs(pick(-1, 16)), axis=0)
    return b, pick(b.op("Reshape", y, target), b.pair(b.op("Reshape", sums, target)))


def parted() -> Case:
    """Nodes beside a convolution that the session may or may not see through."""
    b = Builder(1, 4, 2, 2)
    x = b.pair("x")
    one = b.op("DequantizeLinear", np.int8(2), np.float32(0.5))
    sums = b.op("Relu", saturating(b, pick(x, x, b.op("Mul", x, one))))
    clipped = b.op("Clip", sums, np.float32(-1), np.float32(9))
    return b, b.pair(pick(b.op("Cast", sums, to=1), clipped), lowest=True)


def float_stored() -> Case:
    """The session runs a node of constants on codes too."""
    b = Builder(1, 4, 2, 2)
    return b, b.op("Add", "x", b.pair(saturating(b, b.pair(b.name(2 * floats(*b.shape))))))


def unfused() -> Case:
    """Half of these results are ties."""
    b = Builder(1, 64)
    step = np.float32(rng.uniform(0.01, 0.03))
    grid = [step, np.int8(0)]
    x = b.op("DequantizeLinear", b.op("QuantizeLinear", "x", *grid), *grid)
    stored = b.op("DequantizeLinear", np.int8(pick(3, 41)), step / 2)
    y = pick(b.op("Add", x, stored), b.op("Sub", stored, x), b.op("Mul", x, np.float32(1.5)))
    return b, b.op("DequantizeLinear", b.op("QuantizeLinear", y, *grid), *grid)


def padded() -> Case:
    b = Builder(1, 2, 3, 3)
    x = b.op("Pad", pick("x", "x", b.op("Relu", "x")), longs(0, 0, 1, 0, 0, 0, 1, 1))
    return b, b.op("MaxPool", x, kernel_shape=[2, 2], strides=pick([1, 1], [2, 2]))


FAMILIES: Sequence[Callable[[], Case]] = [
    *[conv, conv, matmul, gemm, binary, binary, pool, table, softmax, concat],
    *[group] * 6,
    *[float_dynamic, float_sums, float_weights, float_packed, float_half],
    *[resize, near_resize, near_mean, shaped, shaped, parted, float_stored, unfused, padded],
]


def pruned(builder: Builder, y: str) -> bytes:
    """Leaves out the choices that were not picked."""
    needed = {y}
    for node in reversed(builder.nodes):
        needed.update(node.input if needed.intersection(node.output) else [])
    builder.nodes = [node for node in builder.nodes if needed.intersection(node.output)]
    builder.stored = [tensor for tensor in builder.stored if tensor.name in needed]
    return builder.model(y)


def cases(rounds: int) -> Iterator[tuple[str, bytes, Array]]:
    for number, family in enumerate(list(FAMILIES) * rounds):
        builder, y = family()
        inputs = 1.6 * floats(SAMPLES, *builder.shape)
        if family not in (float_dynamic, float_weights, float_packed):
            inputs = inputs.astype(np.float16).astype(np.float32)  # These pack better.
            inputs[::2] = np.round(inputs[::2] * 128) / 128
        model = pruned(builder, y)
        try:
            onnxruntime.InferenceSession(model)
        except InvalidArgument:
            continue  # Its optimiser breaks a few valid graphs.
        yield f"{family.__name__}_{number}", model, inputs


def record(path: str, cpu: str) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        for name in [n.removesuffix(".onnx") for n in archive.namelist() if n.endswith(".onnx")]:
            session = onnxruntime.InferenceSession(archive.read(name + ".onnx"), options)
            inputs = np.frombuffer(archive.read(name + ".inputs"), "<f4")
            outputs = io.BytesIO()
            shape = [1 if size == "n" else size for size in session.get_inputs()[0].shape]
            for x in inputs.reshape(-1, *shape):
                outputs.write(session.run(None, {"x": x})[0].astype("<f4").tobytes())
            archive.writestr(f"{name}.{cpu}", outputs.getvalue())


def main(path: str, rounds: str = "6") -> None:
    if rounds == "avx2":
        record(path, "avx2")
        return
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, model, inputs in cases(int(rounds)):
            archive.writestr(name + ".onnx", model)
            archive.writestr(name + ".inputs", inputs.astype("<f4").tobytes())
    record(path, "vnni")
    again = ["valgrind", "--tool=none", "-q", sys.executable, __file__, path, "avx2"]
    subprocess.run(again, check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
