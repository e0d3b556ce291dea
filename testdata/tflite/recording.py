"""Runs a TFLite model on each runtime, and keeps its inputs and outputs as real numbers."""

import subprocess
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf

SAMPLES = 2
RESOLVERS = {
    "litert": tf.lite.experimental.OpResolverType.BUILTIN_REF,
    "xnnpack": tf.lite.experimental.OpResolverType.AUTO,
}


def seeded(port: Any, random: np.random.Generator, step: float) -> Any:
    """Codes from the whole range or a part of it. Floats include ties, if a step is given."""
    if port["dtype"] != np.float32:
        limits, zero = np.iinfo(port["dtype"]), port["quantization"][1]
        codes = random.integers(limits.min, limits.max + 1, port["shape"])
        return ((codes - zero) // random.choice([1, 1, 4]) + zero).astype(port["dtype"])
    if step:
        return (random.integers(-300, 300, port["shape"]) * np.float32(step / 2)).astype(np.float32)
    return random.normal(size=port["shape"]).astype(np.float32)


def real(ports: Any, samples: list[list[Any]]) -> bytes:
    """Float32 tells every code of 16 bits from its neighbours."""
    parts = []
    for arrays in samples:
        for port, array in zip(ports, arrays, strict=True):
            scale, zero = port["quantization"]
            parts.append((array.astype(float).ravel() - zero) * (scale or 1))
    return np.concatenate(parts).astype("<f4").tobytes()


def interpreted(model: bytes, runtime: str, samples: list[list[Any]]) -> list[list[Any]]:
    resolver = RESOLVERS[runtime]
    interpreter = tf.lite.Interpreter(model_content=model, experimental_op_resolver_type=resolver)
    interpreter.allocate_tensors()
    results = []
    for arrays in samples:
        interpreter.reset_all_variables()
        for port, array in zip(interpreter.get_input_details(), arrays, strict=True):
            interpreter.set_tensor(port["index"], array)
        interpreter.invoke()
        results.append(
            [interpreter.get_tensor(p["index"]) for p in interpreter.get_output_details()]
        )
    return results


def on_micro(program: str, model: bytes, ports: Any, samples: list[list[Any]]) -> list[list[Any]]:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("model", "inputs", "outputs")]
        files[0].write_bytes(model)
        files[1].write_bytes(b"".join(array.tobytes() for arrays in samples for array in arrays))
        subprocess.run([program, *files], check=True, capture_output=True)
        layout = [(port["name"], port["dtype"], int(np.prod(port["shape"]))) for port in ports]
        kind = np.dtype([(name, dtype, (size,)) for name, dtype, size in layout])
        return [list(row) for row in np.fromfile(files[2], kind)]


def record(archive: zipfile.ZipFile, name: str, model: bytes, micro: list[str]) -> None:
    """A runtime that cannot run the model gets no entry."""
    plain = tf.lite.experimental.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    ports = tf.lite.Interpreter(model_content=model, experimental_op_resolver_type=plain)
    inputs, outputs = ports.get_input_details(), ports.get_output_details()
    random = np.random.default_rng(list(name.encode()))
    step = outputs[0]["quantization"][0]
    samples = [[seeded(port, random, step) for port in inputs] for _ in range(SAMPLES)]
    entries = {"model.tflite": model, "inputs": real(inputs, samples)}
    for runtime in [*RESOLVERS, *(["micro"] if micro else [])]:
        try:
            if runtime == "micro":
                results = on_micro(micro[0], model, outputs, samples)
            else:
                results = interpreted(model, runtime, samples)
            entries[runtime] = real(outputs, results)
        except (RuntimeError, ValueError, subprocess.CalledProcessError) as error:
            print(f"{name} does not run on {runtime}: {str(error)[:100]}")
    # One entry packs better than five: each part follows its length, which is 0 if it is missing.
    parts = [entries.get(key, b"") for key in ("model.tflite", "inputs", *RESOLVERS, "micro")]
    packed = b"".join(len(part).to_bytes(4, "little") + part for part in parts)
    archive.writestr(zipfile.ZipInfo(name), packed, zipfile.ZIP_DEFLATED)
