"""Checks a kernel against NumPy. Run it with `pytest`.

SPVFLOW_DEVICE=level-zero or opencl runs the kernel on a driver.
"""

import os
import pathlib

import numpy
import pytest

import spvflow

KERNEL = pathlib.Path(__file__).parents[1] / "vector-add.mlir"
DEVICE = os.environ.get("SPVFLOW_DEVICE", "interpreter")
BLOCK_SIZE = 4


@pytest.fixture(scope="module")
def binary():
    return spvflow.serialize(KERNEL)


def test_the_binary_is_valid_and_faithful(binary):
    assert spvflow.check(binary)
    assert spvflow.prove(KERNEL, binary)


@pytest.mark.parametrize("size", [1, 6, 1000])
def test_it_adds_as_numpy_does(binary, size):
    x, y = numpy.random.default_rng(size).standard_normal((2, size), numpy.float32)
    _, _, out, _ = spvflow.run(
        binary,
        [x, y, numpy.zeros_like(x), size],
        groups=(size + BLOCK_SIZE - 1) // BLOCK_SIZE,
        group_size=BLOCK_SIZE,
        device=DEVICE,
    )
    numpy.testing.assert_array_equal(out, x + y)
