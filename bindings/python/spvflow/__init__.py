"""MLIR's SPIR-V dialect to SPIR-V binaries and back, checked.

A module is given as text, as bytes or as a path. Its content tells whether it
is MLIR, a binary or assembly. Every function takes `timeout`, in seconds, and
raises Error for a wrong call or unreadable input. docs/python.md is the manual.
"""

from __future__ import annotations

import ctypes
import dataclasses
import sys
import warnings
from typing import TYPE_CHECKING, Any, Iterable, Literal, Mapping, Sequence

from . import _native
from ._native import Source
from ._results import Error, Finding, FindingWarning, Result, Status

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

__all__ = [
    "Error",
    "Finding",
    "FindingWarning",
    "Result",
    "Source",
    "Status",
    "check",
    "compare",
    "deserialize",
    "prove",
    "roundtrip",
    "run",
    "serialize",
]
__version__ = _native.VERSION


def _require_success(reply: _native.Reply) -> _native.Reply:
    if not reply.result:
        raise reply.error()
    if any(finding.severity == "warning" for finding in reply.result.findings):
        warnings.warn(reply.result.report.rstrip(), FindingWarning, stacklevel=3)
    return reply


def _spell_sizes(sizes: int | Sequence[int] | None) -> object:
    if isinstance(sizes, Iterable) and not isinstance(sizes, str):
        return ",".join(map(str, sizes))
    return sizes


def serialize(
    source: Source,
    *,
    module: str | int | None = None,
    validate: bool | None = None,
    target_env: str | None = None,
    debug_info: bool = False,
    symbol_names: bool = True,
    strip_debug: bool = False,
    structurize: Literal["auto", "exact", "error", "never"] = "auto",
    timeout: float | None = None,
) -> bytes:
    """Returns the SPIR-V binary of MLIR text or bytecode, or raises Error.

    `module` is the name or number of one of several modules. With `validate` or
    `target_env`, the binary is also checked and proved.
    """
    reply = _native.call(
        "serialize",
        _native.read(source),
        module=module,
        validate=validate,
        target_env=target_env,
        debug_info=debug_info,
        symbol_names=symbol_names,
        strip_debug=strip_debug,
        structurize=structurize,
        timeout=timeout,
    )
    return _require_success(reply).output


def deserialize(
    binary: Source,
    *,
    validate: bool | None = None,
    target_env: str | None = None,
    structured: bool = True,
    stock_only: bool = False,
    generic: bool = False,
    debug_info: bool = False,
    strip_debug: bool = False,
    timeout: float | None = None,
) -> str:
    """Returns the MLIR text of a binary or of assembly, or raises Error.

    `generic` gives generic form. An older MLIR parses that, but silently drops
    the properties that it lacks, such as `built_in` before release 22.

    With `debug_info` the text has locations that hold the debug information,
    which `serialize` writes back if it is given `debug_info` too. `strip_debug`
    drops that and all names, here and there.
    """
    reply = _native.call(
        "deserialize",
        _native.read(binary),
        validate=validate,
        target_env=target_env,
        structured=structured,
        stock_only=stock_only,
        generic=generic,
        debug_info=debug_info,
        strip_debug=strip_debug,
        timeout=timeout,
    )
    return _require_success(reply).output.decode()


def check(
    source: Source,
    *,
    module: str | int | None = None,
    target_env: str | None = None,
    cfg_only: bool = False,
    timeout: float | None = None,
) -> Result:
    """Applies the control-flow rules and spirv-val: "passed" or "failed"."""
    return _native.call(
        "check",
        _native.read(source),
        module=module,
        target_env=target_env,
        cfg_only=cfg_only,
        timeout=timeout,
    ).result


def prove(
    source: Source,
    binary: Source,
    *,
    module: str | int | None = None,
    timeout: float | None = None,
) -> Result:
    """Whether `binary` is a faithful translation of the MLIR in `source`.

    The verdict is "proved", "refuted" or "unknown". For optimized code, use
    `compare`.
    """
    return _native.call(
        "prove",
        _native.read(source, "<source>"),
        _native.read(binary, "<binary>"),
        module=module,
        timeout=timeout,
    ).result


def compare(
    before: Source,
    after: Source,
    *,
    entry: str | None = None,
    time_limit: float | None = None,
    timeout: float | None = None,
) -> Result:
    """Whether two modules do the same: "equivalent", "different" or "unknown".

    After `time_limit` seconds, the verdict is "unknown".
    """
    reply = _native.call(
        "compare",
        _native.read(before, "<before>"),
        _native.read(after, "<after>"),
        entry=entry,
        time_limit=time_limit,
        timeout=timeout,
    )
    return dataclasses.replace(reply.result, counterexample=reply.output.decode() or None)


def roundtrip(
    source: Source,
    *,
    module: str | int | None = None,
    target_env: str | None = None,
    canonicalize: Literal["no", "normal", "aggressive"] = "no",
    input_faults: Literal["fail", "warn"] | None = None,
    device: str | None = None,
    atol: float | None = None,
    rtol: float | None = None,
    timeout: float | None = None,
) -> Result:
    """Translates there and back, then checks, proves and runs each form.

    The verdict is "passed", "failed" or "unknown". `device` is as for `run`,
    or "none".
    """
    return _native.call(
        "roundtrip",
        _native.read(source),
        module=module,
        target_env=target_env,
        canonicalize=canonicalize,
        input_faults=input_faults,
        device=device,
        atol=atol,
        rtol=rtol,
        timeout=timeout,
    ).result


def run(
    source: Source,
    inputs: Iterable[ArrayLike] = (),
    *,
    groups: int | Sequence[int] = 1,
    group_size: int | Sequence[int] | None = None,
    device: str = "interpreter",
    entry: str | None = None,
    module: str | int | None = None,
    spec: Mapping[int, ArrayLike] | None = None,
    validate: bool = True,
    build_flags: str | None = None,
    detect_races: bool = False,
    subgroup_size: int | None = None,
    max_steps: int | None = None,
    time_limit: float | None = None,
    timeout: float | None = None,
) -> list[NDArray[Any]]:
    """Launches a kernel, and returns a copy of each input as the kernel left it.

    An array is a buffer, and a number is a scalar. `device` is "interpreter",
    "level-zero", "opencl" or "vulkan". `spec` has specialization constants by
    their ids. What the kernel prints goes to `sys.stderr`. Raises Error unless the
    device computed a result.
    """
    from . import _arrays

    arrays = [_arrays.as_array(value) for value in inputs]
    reply = _native.call(
        "run",
        _native.read(source),
        _arrays.describe(arrays),
        ctypes.c_size_t(len(arrays)),
        groups=_spell_sizes(groups),
        group_size=_spell_sizes(group_size),
        device=device,
        entry=entry,
        module=module,
        spec=[f"{key}:{_arrays.spell_scalar(value)}" for key, value in (spec or {}).items()],
        validate=validate,
        build_flags=build_flags,
        detect_races=detect_races,
        subgroup_size=subgroup_size,
        max_steps=max_steps,
        time_limit=time_limit,
        timeout=timeout,
    )
    for finding in reply.result.findings:
        if finding.rule == "printed":
            sys.stderr.write(finding.message)
    return list(map(_arrays.like, arrays, _require_success(reply).arrays))
