import html
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest

import hexagondiff as hd
from hexagondiff import _flags


def run(model, inputs):
    return onnxruntime.InferenceSession(model).run(None, inputs)[0]


def test_paths_bytes_and_protos_are_the_same_model(models, samples):
    bounds = {
        hd.Pair(*map(form, models)).check(around=samples[0], radius=0.01, epsilon=0.05).bound
        for form in (str, lambda path: path.read_bytes(), onnx.load)
    }
    assert len(bounds) == 1
    assert 0 < bounds.pop() <= 0.05


def test_counterexample_has_the_models_shape_and_replays(checkout, samples):
    first, second = (checkout / "testdata/cnn_fp16w" / f"{n}.onnx" for n in ("first", "second"))
    result = hd.Pair(first, second).check(around=samples[0], shift=0.1, epsilon=1e-3)
    assert result.verdict == "different"
    assert not result
    found = result.counterexample
    assert (found.input.shape, found.input.dtype) == ((1, 1, 8, 8), np.float32)
    np.testing.assert_allclose(
        found.input.ravel(), samples[0] + found.parameters["shift"], atol=1e-6
    )
    np.testing.assert_allclose(run(first, found.inputs), found.first, atol=1e-4)
    assert np.abs(run(first, found.inputs) - run(second, found.inputs)).max() > 1e-3


def test_each_sample_has_its_result(pair, samples):
    result = pair.check(around=samples, radius=0.01, clip=(0, 1), epsilon=0.05)
    assert [each.sample for each in result.samples] == list(range(10))
    assert result.bound == max(each.bound for each in result.samples)
    assert result.bound == result.json["bound"]
    assert result.counterexample is None
    assert pair.check(around=samples[0], radius=1e300, top1=True, timeout=0).bound is None


def test_top1_names_the_row_that_changes_class(checkout):
    first, second = (
        checkout / "testdata/faults/top1_rows" / f"{n}.onnx" for n in ("first", "second")
    )
    pair, x = hd.Pair(first, second), np.array([[5, 0, 0], [1, 1e-3, 2e-3]], dtype=np.float32)
    witness = pair.check(around=x, radius=0, top1=True).counterexample
    assert (witness.row, witness.labels) == ((1,), ("0", "1"))
    assert run(second, {"x": witness.input}).argmax(1)[witness.row] == 1
    assert pair.check(around=x, radius=0, top1=True, class_axis=0).verdict == "equivalent"


def test_regions_in_memory_equal_those_in_files(pair, samples, tmp_path):
    x, radii = samples[0].astype(np.float64), np.linspace(0, 1 / 64, 64, endpoint=False)

    def root(**region):
        return pair.bound(**region, no_attack=True, max_subproblems=1).bound

    for name, array in {"along": samples[1:3] / 8, "radii": radii}.items():
        np.save(tmp_path / "array.npy", array)
        assert root(around=x, **{name: array}) == root(around=x, **{name: tmp_path / "array.npy"})
    assert root(ranges=(x - radii, x + radii)) == root(around=x, radii=radii)
    assert len(pair.bound(around=samples[:3], between=True, max_subproblems=1).samples) == 2


def test_spec_is_a_path_or_read_once(pair, folder):
    box = folder / "box.vnnlib"
    assert pair.check(box, epsilon=0.01).bound == pair.check(hd.Spec(box), epsilon=0.01).bound
    assert pair.check(folder / "query.vnnlib").verdict == "equivalent"


def test_bound_encloses_the_difference(pair, folder):
    result = pair.bound(folder / "box.vnnlib", gap=0.5)
    assert result.verdict == "equivalent"
    assert result.found <= result.bound <= 1.5 * result.found
    assert np.abs(result.worst.first - result.worst.second).max() == pytest.approx(result.found)
    assert len(result.outputs) == 10


def test_bound_gives_the_worst_input_of_all_samples(pair, samples):
    result = pair.bound(around=samples[:3], shift=0.1)
    assert result.found == max(each.found for each in result.samples)
    assert np.abs(result.worst.first - result.worst.second).max() == pytest.approx(result.found)
    assert abs(result.worst.parameters["shift"]) <= 0.1 + 1e-15


def test_radius_agrees_with_check(pair, samples):
    found = pair.radius(around=samples[0], of="shift", epsilon=0.004, max_subproblems=4)
    assert 0 < found.proved < found.refuted
    assert abs(found.samples[0].counterexample.parameters["shift"]) <= found.refuted * (1 + 1e-15)
    assert pair.check(around=samples[0], shift=found.proved, epsilon=0.004)


def test_blame_names_a_planted_layer(models, samples):
    second = onnx.load(models[0])
    planted = [tensor for tensor in second.graph.initializer if len(tensor.dims) == 2][1]
    weights = onnx.numpy_helper.to_array(planted)
    planted.CopyFrom(onnx.numpy_helper.from_array(np.round(weights, 1), planted.name))
    found = hd.Pair(models[0], second).blame(around=samples[0], shift=0.1, max_subproblems=1)
    assert [(culprit.name, culprit.share) for culprit in found.culprits] == [(planted.name, 1)]
    assert 0 < found.culprits[0].found <= found.culprits[0].bound


@pytest.mark.parametrize(("name", "kind"), [("/Relu", "Identity"), ("/Add", "Sub")])
def test_blame_names_a_replaced_node_whose_neighbours_fold(name, kind):
    path = Path(__file__).parents[3] / "testdata/cnn_fp16w/first.onnx"
    second = onnx.load(path)
    next(node for node in second.graph.node if node.name == name).op_type = kind
    image = np.loadtxt(path.parents[1] / "samples.csv", delimiter=",")[0]
    found = hd.Pair(path, second).blame(around=image, shift=0.01, max_subproblems=1)
    assert [culprit.node for culprit in found.culprits] == [name]
    assert found.unexplained == 0


@pytest.mark.parametrize("bad", [[1], [0, 2], [0, 1, 2]])
def test_keep_is_exactly_the_planted_layers(models, samples, bad):
    first, second = (onnx.load(model) for model in models)
    layers = [node for node in first.graph.node if node.op_type == "Gemm"]
    for tensor in second.graph.initializer:
        if any(tensor.name == layers[k].input[1] for k in bad):
            coarse = np.round(4 * onnx.numpy_helper.to_array(tensor)) / 4
            tensor.CopyFrom(onnx.numpy_helper.from_array(coarse, tensor.name))
    found = hd.Pair(first, second).blame(around=samples[0], shift=0.1, epsilon=0.05)
    assert sorted(found.keep) == [layers[k].name for k in bad]
    assert found.keep_status == "proved"


def test_assert_equivalent_shows_the_counterexample_or_the_next_step(models, samples):
    assert hd.assert_equivalent(*models, around=samples[0], shift=0.1, top1=True).bound < 0.05
    with pytest.raises(AssertionError, match="counterexample for sample 0 at shift"):
        hd.assert_equivalent(*models, around=samples[0], shift=0.1, epsilon=1e-5)
    with pytest.raises(AssertionError, match=r"(?s)unknown: .*pair\.\w+\(around=around, "):
        hd.assert_equivalent(*models, around=samples[0], radius=0.5, top1=True, timeout=0)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"epsilon": -1}, "--epsilon must not be negative, but is -1"),
        ({"epsilon": float("nan")}, "--epsilon must be a number"),
        ({"epsilon": 1, "top1": True}, "give --epsilon or --top-1, not both"),
        ({"top1": False}, "no property"),
        ({"top1": True, "around": np.zeros(63)}, "around: .*64"),
        ({"top1": True, "around": np.full(64, np.nan)}, "around: .*NaN"),
        ({"top1": True, "around": {}}, "around: there are no arrays"),
        ({"top1": True, "clip": 1}, "--clip must be LO,HI"),
        ({"top1": True, "around": "absent.npy"}, "absent.npy: no such file"),
    ],
)
def test_bad_input_has_the_command_lines_message(pair, samples, keywords, message):
    with pytest.raises(ValueError, match=message):
        pair.check(**{"around": samples, "radius": 0.01, **keywords})


def test_bad_models_and_keywords_are_named(pair, models):
    with pytest.raises(ValueError, match=r"^second: "):
        hd.Pair(models[0], b"not a model")
    with pytest.raises(TypeError, match="first must be a path"):
        hd.Pair(42, models[1])
    with pytest.raises(TypeError, match="'epsilon'"):
        pair.bound(epsilon=1)


def test_notes_on_the_input_are_warnings(pair, folder):
    with pytest.warns(UserWarning, match="left aside"):
        pair.check(folder / "query.vnnlib", epsilon=0.05)


def test_inputs_are_named_fixed_and_shaped(checkout):
    models = [checkout / "testdata/two_inputs" / f"{n}.onnx" for n in ("first", "second")]
    shape = {"a": (1, 2)}
    named = {"a": [[0, 0]], "b": [[1, 2]]}
    found = hd.Pair(*models, shape=shape).check(around=named, radius=0, epsilon=0.5).counterexample
    assert found.inputs["b"].tolist() == [[1, 2]]
    fixed = hd.Pair(*models, shape=shape, fix={"b": [4, 8]})
    assert fixed.bound(around=[0, 0], radius=1).bound == pytest.approx(4)


def test_a_notebook_gets_the_report(pair, samples):
    result = pair.check(around=samples[0], radius=0.01, epsilon=0.05)
    assert "<h1>Equivalent</h1>" in result.report()
    assert html.escape(result.report()) in result._repr_html_()


def test_threads_share_a_pair(pair, samples):
    def bound(x):
        return pair.check(around=x, radius=0.01, epsilon=0.05, threads=1).bound

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(bound, samples)) == list(map(bound, samples))


def test_type_hints_name_the_keywords_of_the_table() -> None:
    hints = {
        "check": _flags.CheckFlags,
        "bound": _flags.BoundFlags,
        "radius": _flags.RadiusFlags,
        "blame": _flags.BlameFlags,
    }
    for command, hint in hints.items():
        assert set(hint.__annotations__) == _flags.keywords_of(command, False) - {"spec"}
    loading = _flags.keywords_of("check", True) - {"first", "second"}
    assert set(_flags.LoadFlags.__annotations__) == loading


class Row(list):
    """Has what is read of a pandas Series."""

    def __init__(self, **values: float) -> None:
        super().__init__(values.values())
        self.index, self.keys = list(values), values.keys


def test_a_list_of_named_rows_goes_by_their_names(checkout):
    models = [checkout / "testdata/two_inputs" / f"{n}.onnx" for n in ("first", "second")]
    pair = hd.Pair(*models, shape={"a": (1, 2)})
    rows = [Row(b_0=1, b_1=2, a_0=0, a_1=0)]
    found = pair.check(around=rows, radius=0, epsilon=0.5).counterexample
    assert found.inputs["b"].tolist() == [[1, 2]]
    with pytest.raises(ValueError, match="different labels"):
        pair.check(around=[*rows, Row(a_0=0, a_1=0, b_0=1, b_1=2)], radius=0, epsilon=0.5)


def test_tflite_bytes_are_read_for_each_runtime(checkout):
    model = (checkout / "testdata/tflite/dense_int8.tflite").read_bytes()
    same = hd.Pair(model, model).check(around=[0.0], radius=4, epsilon=1e-6)
    assert same.verdict == "equivalent"
    apart = hd.Pair(model, model, runtime="litert", second_runtime="xnnpack")
    assert apart.check(around=[0.0], radius=4, epsilon=1e-6).verdict == "different"
