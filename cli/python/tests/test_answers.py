from copy import deepcopy

import numpy as np
import pytest
from onnx import numpy_helper, parser
from onnxruntime.transformers.onnx_model import OnnxModel

import hexagondiff as hd


@pytest.fixture(scope="module")
def int8(checkout):
    return [checkout / "testdata/mlp_weight_int8" / f"{n}.onnx" for n in ("first", "second")]


def test_every_json_key_is_an_attribute(pair, samples):
    for result in (
        pair.check(around=samples[:2], radius=0.01, epsilon=1e-4, at_least=0.5),
        pair.check(around=samples[0], radius=1, epsilon=0.02, max_subproblems=1),
        pair.radius(around=samples[0], epsilon=0.01, max_subproblems=1),
    ):
        for view in (result, result.samples[0]):
            assert [key for key in view.json if not hasattr(view, key)] == []


def test_a_counterexample_says_where(pair, samples):
    result = pair.check(around=samples[0], radius=0.01, epsilon=1e-4)
    found = result.counterexample
    name, index = found.output
    apart = np.abs(found.first - found.second)
    assert (name, apart[index]) == ("output", apart.max())
    assert result.parting["first"] == ["/0/Gemm"]


def test_inputs_have_the_models_type_where_the_region_holds_none_of_its_values(pair):
    found = pair.check(around=np.full(64, 0.1), radius=0, epsilon=1e-6).counterexample
    assert found.inputs["input"].dtype == np.float32
    assert np.all(found.input == 0.1)


def test_a_gate_passes_though_samples_differ(int8, samples, tmp_path):
    result = hd.assert_equivalent(
        *int8, around=samples, radius=0, epsilon=0.05, at_least=0.1, counterexamples=tmp_path
    )
    assert (result.verdict, result.gate["answer"]) == ("different", "passed")
    assert 0 < result.gate["lower_limit"] < result.gate["share"]
    assert len(list(tmp_path.iterdir())) == result.summary["different"] > 0


def test_copies_of_a_sample_do_not_raise_the_limit(int8, samples):
    def gate(around):
        return hd.Pair(*int8).check(around=around, radius=0, epsilon=1, at_least=0.5).gate

    once, thrice = gate(samples), gate(np.tile(samples, (3, 1)))
    assert (once["needed"], thrice["needed"]) == (5, 15)
    assert thrice["lower_limit"] == once["lower_limit"] == pytest.approx(0.05**0.1)


def test_the_counterexample_shown_is_the_largest_found(int8, samples):
    result = hd.Pair(*int8).check(around=samples, radius=0.05, epsilon=1e-4, threads=1)
    found = result.counterexample
    assert np.abs(found.first - found.second).max() == pytest.approx(result.found)


def model(graph, **stored):
    made = parser.parse_model('<ir_version: 8, opset_import: ["": 17]> g ' + graph)
    for node in made.graph.node:
        node.name = node.output[0].upper()
    made.graph.initializer.extend(
        numpy_helper.from_array(np.float32(values), name) for name, values in stored.items()
    )
    return made


@pytest.mark.parametrize(
    ("shape", "layers", "weights"),
    [
        ("1, 2", "m = MatMul(x, w) n = Add(m, c)", (2, 2)),
        ("1, 2, 3, 3", "m = Conv(x, w) n = BatchNormalization(m, s, s, c, s)", (2, 2, 1, 1)),
    ],
)
def test_a_shift_after_a_layer_without_bias_keeps_its_own_node(shape, layers, weights):
    graph = f"(float[{shape}] x) => (float[{shape}] y) {{ {layers} y = Tanh(n) }}"
    stored = {"w": np.reshape([1, 0.5, -0.5, 1], weights), "s": [0.7, 0.6]}
    pair = hd.Pair(model(graph, c=[0.1, 0.2], **stored), model(graph, c=[0.1, 0.5], **stored))
    sample = np.zeros([int(size) for size in shape.split(",")])
    question = {"around": sample, "radius": 0.01, "epsilon": 0.01}
    assert pair.check(**question).parting["first"] == ["N"]
    assert pair.blame(**question).keep == ["N"]


def test_keep_covers_samples_with_other_token_ids():
    graph = """(int64[1] ids, float[1, 3] x) => (float[1, 3] y) {
        e = Gather(table, ids) s = Add(e, x) m = MatMul(s, v) r = Relu(m) y = MatMul(r, w) }"""
    plain = np.eye(3) + 0.01
    first = model(graph, table=2 * plain, v=plain, w=plain)
    extra = [np.diag(row) for row in np.diag([0.5, 0.3, 0.2])]
    second = model(graph, v=plain + extra[0], w=plain + extra[1], table=2 * plain + extra[2])
    around = {"ids": np.arange(3)[:, None], "x": np.zeros((3, 1, 3))}
    found = hd.Pair(first, second).blame(around=around, radius=0.01, epsilon=0.1)
    assert (sorted(found.keep), found.keep_status) == (["E", "M", "Y"], "proved")


def test_blame_takes_models_that_return_only_a_label():
    graph = """(float[1, 2] x) => (int64[1, 1] y) {
        m = MatMul(x, v) r = Relu(m) s = MatMul(r, w) y = ArgMax<axis = 1>(s) }"""
    plain = np.eye(2) + 0.01
    tilted = np.add(plain, [0, 0.9])
    pair = hd.Pair(model(graph, v=plain, w=plain), model(graph, v=plain, w=tilted))
    found = pair.blame(around=np.float32([1, 0.5]), radius=0.01, top1=True)
    assert (found.keep, found.keep_status) == (["S"], "proved")
    assert found.found == pytest.approx(0.9 * 1.02 * 1.52, rel=1e-3)


def test_keep_has_the_reshapes_that_the_float16_converter_would_round():
    graph = """(float[1, 2] x) => (float[1, 2] y) {
        f = Flatten(x) m = MatMul(f, v) i = Identity(m) r = Flatten(i) y = MatMul(r, w) }"""
    first = model(graph, v=[[1.1, 0.3], [0.7, -1.3]], w=[[0.9, 0.1], [-0.3, 1.7]])

    def halved(keep):
        copy = OnnxModel(deepcopy(first))
        copy.convert_float_to_float16(
            node_block_list=keep, keep_io_types=True, use_symbolic_shape_infer=False
        )
        copy.topological_sort()
        return copy.model

    question = {"around": np.float32([0.3, 0.7]), "radius": 0.01, "epsilon": 1e-6}
    keep = hd.Pair(first, halved([])).blame(**question, max_subproblems=1).keep
    assert sorted(keep) == ["F", "I", "M", "R", "Y"]
    hd.assert_equivalent(first, halved(keep), **question)


def test_a_failed_assertion_leads_with_its_verdict_and_shows_ten_samples(int8, samples):
    with pytest.raises(AssertionError, match=r"^different: 0 of 30 samples") as failure:
        hd.assert_equivalent(*int8, around=np.tile(samples, (3, 1)), radius=0, epsilon=1e-4)
    assert str(failure.value).count("  different  ") == 10
    assert str(failure.value).endswith("and 20 more that are not equivalent")
