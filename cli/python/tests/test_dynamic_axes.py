"""A Pair sizes dynamic axes from its samples, as the command does."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

import hexagondiff as hd


def model(shape: list[str | int | None], *nodes: onnx.NodeProto) -> onnx.ModelProto:
    x = helper.make_tensor_value_info("x", TensorProto.FLOAT, shape)
    y = helper.make_tensor_value_info("y", TensorProto.FLOAT, None)
    zero = numpy_helper.from_array(np.array(0), "zero")
    graph = helper.make_graph(nodes, "model", [x], [y], [zero])
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


COPY = helper.make_node("Identity", ["x"], ["y"])
RUNNING_SUM = helper.make_node("CumSum", ["x", "zero"], ["y"])


@pytest.mark.parametrize("shape", [["time", 2], ["time", "width"]])
def test_each_call_has_the_length_of_its_samples(shape):
    models = model(shape, COPY), model(shape, RUNNING_SUM)
    pair = hd.Pair(*models)
    for length in (3, 5, 3):
        result = pair.check(around=np.ones((length, 2)), radius=0, epsilon=3)
        assert result.verdict == ("equivalent" if length == 3 else "different")
    with pytest.raises(AssertionError, match="different"):
        hd.assert_equivalent(*models, around={"x": np.ones((5, 2))}, radius=0, epsilon=3)


def test_a_file_that_has_changed_is_not_loaded_again(tmp_path):
    file = tmp_path / "model.onnx"
    onnx.save(model([None, 2], COPY), file)
    pair = hd.Pair(file, file)
    file.unlink()
    assert pair.check(around=np.ones((3, 2)), radius=0, epsilon=1)
    with pytest.raises(ValueError, match="has changed"):
        pair.check(around=np.ones((3, 4, 2)), radius=0, epsilon=1)


def test_a_dynamic_quantiser_makes_no_sequence_of_a_batch():
    quantise = helper.make_node("DynamicQuantizeLinear", ["x"], ["codes", "step", "offset"])
    restore = helper.make_node("DequantizeLinear", ["codes", "step", "offset"], ["y"])
    pair = hd.Pair(model([None, 2], COPY), model([None, 2], quantise, restore))
    assert pair.check(around=[[1, 2], [3, 5]], radius=0, epsilon=0.1)


def renamed(original: onnx.ModelProto) -> onnx.ModelProto:
    original.graph.input[0].name = original.graph.node[0].input[0] = "other"
    return original


@pytest.mark.parametrize("shape", [["time", 2], ["time", "width"]])
def test_a_renamed_input_takes_the_length_of_its_counterpart(shape):
    pair = hd.Pair(model(shape, COPY), renamed(model(shape, RUNNING_SUM)))
    for length in (3, 5):
        around = {"serving_default_X:0": np.ones((length, 2)), "label": [1]}
        with pytest.warns(UserWarning, match="leaving out 'label'"):
            assert pair.bound(around=around, radius=0).found == pytest.approx(length - 1)
