from pathlib import Path

import numpy as np
import pytest

import hexagondiff as hd

CHECKOUT = Path(__file__).resolve().parents[3]


@pytest.fixture(scope="session")
def checkout():
    return CHECKOUT


@pytest.fixture(scope="session")
def folder():
    return CHECKOUT / "testdata" / "mlp_relu_fp16w"


@pytest.fixture(scope="session")
def models(folder):
    return folder / "first.onnx", folder / "second.onnx"


@pytest.fixture(scope="session")
def pair(models):
    return hd.Pair(*models)


@pytest.fixture(scope="session")
def samples():
    return np.loadtxt(CHECKOUT / "testdata" / "samples.csv", delimiter=",", dtype=np.float32)
