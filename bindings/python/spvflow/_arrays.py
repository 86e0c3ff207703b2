"""NumPy arrays as a kernel's arguments. Only `run` imports this, and so NumPy."""

from __future__ import annotations

import ctypes
from typing import Any, Sequence

import numpy
from numpy.typing import ArrayLike, NDArray

from . import _native


def _has_no_dtype(value: object) -> bool:
    """Whether this is one of Python's numbers, or a nested list of them."""
    if isinstance(value, (list, tuple)):
        return all(map(_has_no_dtype, value))
    return type(value) in (int, float)


def as_array(value: ArrayLike) -> NDArray[Any]:
    """Gives the value C order and host byte order. Python's numbers get 32 bits."""
    array = numpy.asarray(value)
    if _has_no_dtype(value):
        if array.dtype.kind == "f":
            return array.astype(numpy.float32)
        if array.dtype.kind == "i" and -(2**31) <= array.min() and array.max() < 2**31:
            return array.astype(numpy.int32)
    return numpy.asarray(array, dtype=array.dtype.newbyteorder("="), order="C")


def element_type(array: NDArray[Any]) -> str:
    """The name that launches have for the array's elements, such as "f32"."""
    dtype = array.dtype
    if dtype.name == "bfloat16":
        return "bf16"
    if dtype.kind == "b":
        return "i8"
    if dtype.kind not in "iuf" or dtype.itemsize > 8:
        raise TypeError(f"a kernel takes integers and floats, not {dtype}")
    return f"{dtype.kind.replace('u', 'ui')}{8 * dtype.itemsize}"


def spell_scalar(value: ArrayLike) -> str:
    """Such as "i32=7"."""
    array = as_array(value)
    number = array.item()
    return f"{element_type(array)}={int(number) if isinstance(number, bool) else number}"


def describe(arrays: Sequence[NDArray[Any]]) -> ctypes.Array[_native.Array]:
    """The spvflow_arrays that point into `arrays`."""
    described = [
        _native.Array(
            element_type(array).encode(),
            array.ndim,
            (ctypes.c_uint64 * array.ndim)(*array.shape),
            array.ctypes.data,
            array.nbytes,
        )
        for array in arrays
    ]
    return (_native.Array * len(described))(*described)


def like(array: NDArray[Any], data: bytes) -> NDArray[Any]:
    """A writable array with the type and shape of `array`, and these bytes."""
    return numpy.frombuffer(data, array.dtype).reshape(array.shape).copy()
