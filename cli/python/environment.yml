# What ./check needs to build, check and test the package.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - hatchling
  - jpype1
  - mypy
  - numpy
  - onnx
  - onnxruntime
  - pip
  - pytest
  - ruff
  # onnxruntime.quantization imports it.
  - sympy
