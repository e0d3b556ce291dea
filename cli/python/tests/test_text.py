"""Token ids as samples, and a varied inner tensor, against onnxruntime."""

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper

import hexagondiff as hd

node = helper.make_node
IDS = np.array([[3, 1, 4, 1], [5, 9, 2, 0], [6, 5, 0, 0]])
SAMPLES = {"ids": IDS, "mask": (IDS > 0).astype(np.int64)}


def model(half: bool, gain: bool = False, ids: int = TensorProto.INT64) -> onnx.ModelProto:
    """Pools masked embeddings. With `gain`, a float input is added to them."""
    random = np.random.default_rng(0)
    table, weights = (random.normal(size=s).astype(np.float32) for s in ((10, 3), (3, 2)))
    table = table.astype(np.float16).astype(np.float32) if half else table
    stored = {"table": table, "weights": weights, "one": np.array([1]), "two": np.array([2])}
    nodes = [
        node("Gather", ["table", "ids"], ["rows"]),
        node("Add", ["rows", "gain"], ["sum"]) if gain else node("Identity", ["rows"], ["sum"]),
        node("MatMul", ["sum", "weights"], ["mixed"]),
        node("Tanh", ["mixed"], ["bent"]),
        node("Cast", ["mask"], ["flags"], to=TensorProto.FLOAT),
        node("Unsqueeze", ["flags", "two"], ["column"]),
        node("Mul", ["bent", "column"], ["kept"]),
        node("ReduceSum", ["kept", "one"], ["y"], keepdims=0),
    ]
    port = helper.make_tensor_value_info
    inputs = [port("ids", ids, [None, "seq"]), port("mask", TensorProto.INT64, [None, "seq"])]
    inputs += [port("gain", TensorProto.FLOAT, [1, "seq", 3])] if gain else []
    tensors = [numpy_helper.from_array(value, name) for name, value in stored.items()]
    graph = helper.make_graph(nodes, "m", inputs, [port("y", TensorProto.FLOAT, None)], tensors)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def run(proto, inputs):
    return onnxruntime.InferenceSession(proto.SerializeToString()).run(None, inputs)[0]


def differences():
    return np.abs(run(model(False), SAMPLES) - run(model(True), SAMPLES)).max(axis=1)


@pytest.mark.parametrize("form", ["arrays", "npy", "csv"])
def test_each_sample_has_its_own_ids_and_mask(form, tmp_path):
    flat = np.hstack([IDS, SAMPLES["mask"]])
    np.save(tmp_path / "x.npy", flat)
    np.savetxt(tmp_path / "x.csv", flat, "%d", ",")
    shape = None if form == "arrays" else {"ids": (1, 4)}
    pair = hd.Pair(model(False), model(True, ids=TensorProto.INT32), shape=shape)
    result = pair.bound(around=SAMPLES if form == "arrays" else tmp_path / f"x.{form}")
    assert [each.found for each in result.samples] == pytest.approx(differences(), abs=1e-6)


@pytest.mark.parametrize("moves", [{"radius": 0.1}, {"shift": 0.1, "scale": 0.1, "clip": (0, 1)}])
def test_integers_stay_beside_floats_that_move(moves):
    models = model(False, gain=True), model(True, gain=True)
    around = {"ids": IDS[1:2], "mask": SAMPLES["mask"][1:2], "gain": np.zeros((1, 4, 3))}
    witness = hd.Pair(*models).check(around=around, epsilon=1e-5, **moves).counterexample
    assert witness.inputs["ids"].tolist() == [[5, 9, 2, 0]]
    assert witness.second == pytest.approx(run(models[1], witness.inputs), abs=1e-6)


@pytest.mark.parametrize("moves", [{"radius": 0.2}, {"radii": np.full((1, 4, 3), 0.2)}])
def test_the_same_move_is_added_to_each_models_own_tensor(moves):
    pair = hd.Pair(model(False), model(True), vary="rows")
    assert pair.bound(around=SAMPLES, radius=0).found == pytest.approx(max(differences()), abs=1e-6)
    result = pair.bound(around=SAMPLES, max_subproblems=4, **moves)
    assert result.bound >= result.found > max(differences())
    inputs = dict(result.worst.inputs)
    inputs["gain"] = inputs.pop("rows")
    assert 0 < np.abs(inputs["gain"]).max() <= 0.2
    assert result.worst.first == pytest.approx(run(model(False, gain=True), inputs), abs=1e-6)
    assert result.worst.second == pytest.approx(run(model(True, gain=True), inputs), abs=1e-6)


def test_blame_names_the_table_and_diff_runs_the_samples():
    assert hd.Pair(model(False), model(True)).blame(around=SAMPLES).culprits[0].name == "table"
    assert hd.diff(model(False), model(True), around=SAMPLES).verdict == "changed"


@pytest.mark.parametrize(
    ("vary", "flags", "cause"),
    [
        (None, {"radius": 0.1}, "embeddings with vary="),
        (None, {"between": True}, "between two token ids"),
        (None, {"around": {**SAMPLES, "ids": IDS + 1}}, "sample 1: .*10"),
        (None, {"around": {**SAMPLES, "ids": IDS + 0.5}}, "3.5 is no whole number"),
        ("row", {"radius": 0.1}, "likely ones are 'rows', 'sum'"),
        ("y", {"radius": 0.1}, "no layer with weights follows"),
        ("rows", {"scale": 0.1}, "cannot be scaled"),
        ("rows", {}, "needs --radius"),
    ],
)
def test_what_means_nothing_is_refused(vary, flags, cause):
    with pytest.raises(ValueError, match=cause):
        hd.Pair(model(False), model(True), vary=vary).bound(**{"around": SAMPLES, **flags})


@pytest.mark.parametrize("ids", [IDS + 1, IDS + 0.5])
def test_diff_refuses_bad_ids(ids):
    with pytest.raises(ValueError, match=r"10|whole"):
        hd.diff(model(False), model(True), around={**SAMPLES, "ids": ids})
