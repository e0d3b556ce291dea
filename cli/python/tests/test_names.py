"""Labels and keys go to the inputs that they name."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper

import hexagondiff as hd


def model(operator: str) -> onnx.ModelProto:
    a, b, y = (helper.make_tensor_value_info(n, TensorProto.FLOAT, [1, 1]) for n in "aby")
    graph = helper.make_graph([helper.make_node(operator, ["a", "b"], ["y"])], "m", [a, b], [y])
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


@pytest.fixture(scope="module")
def pair():
    """The difference is twice b."""
    return hd.Pair(model("Add"), model("Sub"))


@pytest.mark.parametrize(
    "labels",
    [[("b", "mean"), ("a", "mean")], [("car", "b"), ("car", "a")], [("b", 0), ("a", 0)]],
)
def test_any_level_of_a_multiindex_names_an_input(pair, labels):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame([[5.0, 0.0]], columns=pd.MultiIndex.from_tuples(labels))
    for around in (frame, frame.iloc[0], frame.T):
        assert pair.bound(around=around, radius=0).found == pytest.approx(10)


@pytest.mark.parametrize(
    "labels", [[("b", "a"), ("a", "b")], [("car", "b (km)"), ("car", "a (km)")]]
)
def test_levels_that_leave_doubt_are_refused(pair, labels):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame([[5.0, 0.0]], columns=pd.MultiIndex.from_tuples(labels))
    with pytest.raises(ValueError, match=r"two inputs|in the place"):
        pair.bound(around=frame, radius=0)


def test_keys_match_as_other_names_do(pair, tmp_path):
    np.savez(tmp_path / "x.npz", **{"serving_default_b:0": [5.0], "A": [0.0]})
    assert pair.bound(around=tmp_path / "x.npz", radius=0).found == pytest.approx(10)
    with pytest.raises(ValueError, match="no array is named after the input 'b'"):
        pair.bound(around={"a": [0], "B": [1], "b:0": [2]}, radius=0)
