import pytest

import hexagondiff as hd
from hexagondiff import _flags


def test_changes_and_layers_are_listed(models, samples):
    first, second = models
    result = hd.diff(first.read_bytes(), second, around=samples)
    assert not result
    assert (result.verdict, result.runs) == ("changed", len(samples))
    assert result.summary[0] == "3 weight tensors rounded to float16"
    assert result.changes[0].kind == "weights"
    assert result.changes[0].first == [result.layers[0].first]
    assert 1e-4 < result.outputs[0].difference < 1e-2
    assert result.changes[0].first[0] in result.report()


def test_a_wider_tolerance_takes_float16_for_rounding(models):
    assert hd.diff(models[0], models[0]).verdict == "identical"
    result = hd.diff(*models, tolerance=0.01)
    assert result
    assert result.verdict == "rounded"


def test_bad_input_is_refused(models):
    with pytest.raises(ValueError, match=r"^second: "):
        hd.diff(models[0], b"no model")
    with pytest.raises(TypeError, match="epsilon"):
        hd.diff(*models, epsilon=1)


def test_the_hints_name_every_keyword():
    assert {"first", "second", *_flags.DiffFlags.__annotations__} == set(_flags.options_of("diff"))
