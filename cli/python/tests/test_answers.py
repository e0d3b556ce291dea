import numpy as np
import pytest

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


def test_a_failed_assertion_leads_with_its_verdict_and_shows_ten_samples(int8, samples):
    with pytest.raises(AssertionError, match=r"^different: 0 of 30 samples") as failure:
        hd.assert_equivalent(*int8, around=np.tile(samples, (3, 1)), radius=0, epsilon=1e-4)
    assert str(failure.value).count("  different  ") == 10
    assert str(failure.value).endswith("and 20 more that are not equivalent")
