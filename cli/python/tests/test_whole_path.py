"""From files to the exit code, against onnxruntime fed by name and shape.

The two models have different random weights, so any value that is read in another's place, and any
array that is cut along the wrong axis, changes the largest difference.
"""

from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper

import hexagondiff as hd
from hexagondiff._jvm import java_class

EQUIVALENT, DIFFERENT, REFUSED = 0, 1, 2
NAMES = ["speed", "angle", "state", "Gain"]
SHAPES = [(1,), (3,), (2, 3)]
# The first axis as it is declared, and whether the model adds its entries up.
AXES = [(1, False), ("batch", False), (None, False), ("sequence", True), (None, True)]
FORMATS = ["csv", "header", "npy", "appended", "npz", "ranges"]
COPIES = ["same", "shuffled", "renamed", "decorated", "transposed"]
COUNT = 4

Arrays = dict[str, np.ndarray]


def save_model(file: Path, ports: dict[str, tuple[int, ...]], axis, mixes: bool, rng) -> None:
    nodes, weights = [], [numpy_helper.from_array(np.array(0), "zero")]
    for name, shape in ports.items():
        matrix = rng.normal(size=(np.prod(shape), 2)).astype(np.float32)
        weights.append(numpy_helper.from_array(matrix, f"{name}.weight"))
        nodes.append(helper.make_node("Flatten", [name], [f"{name}.flat"]))
        nodes.append(helper.make_node("MatMul", [f"{name}.flat", f"{name}.weight"], [f"{name}.y"]))
    nodes.append(helper.make_node("Sum", [f"{name}.y" for name in ports], ["sum"]))
    last = ("CumSum", ["sum", "zero"]) if mixes else ("Identity", ["sum"])
    nodes.append(helper.make_node(*last, ["y"]))
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.FLOAT, [axis, *shape])
        for name, shape in ports.items()
    ]
    output = helper.make_tensor_value_info("y", TensorProto.FLOAT, None)
    graph = helper.make_graph(nodes, "model", inputs, [output], weights[not mixes :])
    opsets = [helper.make_opsetid("", 17)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), file)


def save_samples(folder: Path, form: str, arrays: Arrays, rng) -> list[str]:
    """Returns the flags that name the region."""
    table = np.hstack([array.reshape(len(array), -1) for array in arrays.values()])
    labels = np.array(
        [
            name if array[0].size == 1 else f"{name}_{i}"
            for name, array in arrays.items()
            for i in range(array[0].size)
        ]
    )
    order = rng.permutation(len(labels))
    file = folder / {"npy": "x.npy", "appended": "x.npy", "npz": "x.npz"}.get(form, "x.csv")
    if form == "ranges":
        rows = [f"{labels[i]},{table[0, i]:.20g},{table[0, i]:.20g}" for i in order]
        file.write_text("\n".join(["name,low,high", *rows]))
        return ["--ranges", str(file)]
    if form == "csv":
        np.savetxt(file, table, delimiter=",")
    elif form == "header":
        np.savetxt(file, table[:, order], delimiter=",", header=",".join(labels[order]))
    elif form == "npz":
        np.savez(file, **{name: arrays[name] for name in rng.permutation(list(arrays))})
    else:
        with file.open("wb") as out:
            for part in np.split(table, [1] if form == "appended" else []):
                np.save(out, part)
    return ["--around", str(file), "--radius", "0"]


def outputs(model: Path, arrays: Arrays, whole: bool) -> np.ndarray:
    session = onnxruntime.InferenceSession(model)
    count = len(next(iter(arrays.values())))
    parts = [slice(None)] if whole else [slice(i, i + 1) for i in range(count)]
    feeds = [{name: array[part] for name, array in arrays.items()} for part in parts]
    return np.vstack([session.run(None, feed)[0] for feed in feeds])


def command(*words: str) -> tuple[int, str]:
    main = java_class("cli.Main")
    import jpype

    out = jpype.JClass("java.io.ByteArrayOutputStream")()
    code = main.run(java_class("cli.shell.Terminal")(out, out), *words)
    return int(code), str(out.toString())


@pytest.mark.parametrize("seed", range(len(AXES) * len(FORMATS) * 3))
def test_the_exit_code_is_that_of_the_arrays_as_saved(seed, tmp_path):
    rng = np.random.default_rng(seed)
    (axis, mixes), form = AXES[seed % len(AXES)], FORMATS[seed % len(FORMATS)]
    copy = rng.choice(COPIES)
    names = [str(name) for name in rng.permutation(NAMES)[: rng.integers(1, 4)]]
    ports = {name: SHAPES[rng.integers(len(SHAPES))] for name in names}
    count = 1 if form == "ranges" else COUNT
    arrays = {name: rng.normal(size=(count, *ports[name])).astype(np.float32) for name in names}

    spelling = {"renamed": "args_{1}", "decorated": "serving_default_{0}:0"}.get(copy, "{0}")
    alias = {name: spelling.format(name, i) for i, name in enumerate(names)}
    order = rng.permutation(names) if copy in ("shuffled", "decorated") else names
    theirs = {alias[name]: ports[name][:: -1 if copy == "transposed" else 1] for name in order}
    first, second = tmp_path / "first.onnx", tmp_path / "second.onnx"
    save_model(first, ports, axis, mixes, rng)
    save_model(second, theirs, axis, mixes, rng)
    question = ["check", str(first), str(second), *save_samples(tmp_path, form, arrays, rng)]

    # Only arrays in the inputs' own shapes can size an axis.
    shaped = form == "npz" or (form == "npy" and [len(s) for s in ports.values()] == [1])
    sized = count == 1 or (axis == "sequence" and shaped)
    if (mixes and not sized) or (copy == "transposed" and (2, 3) in ports.values()):
        code, text = command(*question, "--epsilon", "1000")
        assert code == REFUSED, text
        return
    renamed = {alias[name]: array for name, array in arrays.items()}
    largest = np.abs(outputs(first, arrays, mixes) - outputs(second, renamed, mixes)).max()
    for factor, expected in ((0.999, DIFFERENT), (1.001, EQUIVALENT)):
        code, text = command(*question, "--epsilon", f"{largest * factor}", "--threads", "1")
        assert code == expected, text


class Frame:
    """What is read of a data frame, whose library is no dependency."""

    def __init__(self, values, columns=(), index=()):
        self.values, self.columns, self.index = values, columns, index

    def __array__(self, dtype=None, copy=None):
        return np.array(self.values)


@pytest.mark.parametrize(
    "sample",
    [
        Frame([[0.25, 100.0]], columns=["angle", "speed"], index=[0]),
        Frame([0.25, 100.0], index=["angle", "speed"]),
        Frame([[0.25], [100.0]], columns=[0], index=["angle", "speed"]),
        Frame([[100.0, 0.25]], columns=[0, 1], index=["car"]),
        {"angle": 0.25, "speed": 100.0},
        [100.0, 0.25],
    ],
)
def test_labels_go_by_name(sample, checkout):
    folder = checkout / "testdata" / "faults" / "ranges_order"
    pair = hd.Pair(folder / "first.onnx", folder / "second.onnx")
    assert pair.bound(around=sample, radius=0).found == pytest.approx(50)


@pytest.mark.parametrize(("axis", "seed"), [(0, 0), (1, 3)])
def test_parts_of_a_question_on_several_rows_join_to_its_answer(axis, seed, tmp_path):
    rng = np.random.default_rng(seed)
    hidden, last, noise = (rng.normal(size=shape) for shape in [(3, 6), (6, 3), (3, 6)])
    nodes = [
        helper.make_node("MatMul", ["x", "hidden"], ["sums"]),
        helper.make_node("Relu", ["sums"], ["units"]),
        helper.make_node("MatMul", ["units", "last"], ["y"]),
    ]
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [2, 3]) for name in "xy")
    ranges = tmp_path / "ranges.csv"
    ranges.write_text("-1,1\n" * 6)
    points = rng.choice([-1, -0.5, 0, 0.5, 1], size=(2000, 2, 3)).astype(np.float32)
    codes, scores = [], []
    for size in (0, 0.1, 0.5):
        stored = {"hidden": hidden + size * noise, "last": last}
        weights = [numpy_helper.from_array(v.astype(np.float32), k) for k, v in stored.items()]
        graph = helper.make_graph(nodes, "model", [x], [y], weights)
        file = tmp_path / f"{size}.onnx"
        opsets = [helper.make_opsetid("", 17)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), file)
        session = onnxruntime.InferenceSession(file)
        scores.append(np.array([session.run(None, {"x": point})[0] for point in points]))
        if size == 0:
            continue
        parts, results = str(tmp_path / f"parts{size}"), str(tmp_path / f"{size}.csv")
        question = [str(tmp_path / "0.onnx"), str(file), f"--ranges={ranges}", "--top-1"]
        question += ["--confidence=0.75", f"--class-axis={axis}", "--threads=1"]
        command("split", *question, "--parts=3", "--out", parts, "--no-attack", "--no-optimise")
        command("batch", f"{parts}/instances.csv", "--out", results, "--threads=1")
        code, text = command("join", parts, results)
        odds = np.exp(scores[0])
        sure = odds.max(axis + 1) > 0.75 * odds.sum(axis + 1)
        changed = scores[0].argmax(axis + 1) != scores[-1].argmax(axis + 1)
        assert code == (DIFFERENT if (sure & changed).any() else EQUIVALENT), text
        codes.append(code)
    assert codes == [EQUIVALENT, DIFFERENT]
