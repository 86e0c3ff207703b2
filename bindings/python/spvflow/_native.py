"""The declarations of spvflow.h, and the way to call them.

ctypes releases the GIL for as long as a call lasts.
"""

from __future__ import annotations

import ctypes
import dataclasses
import os
import pathlib
import re
from ctypes import POINTER, c_char_p, c_int, c_int64, c_size_t, c_uint, c_uint64, c_void_p
from typing import Iterable, Mapping, Union

from ._results import Error, Finding, Result, Status

Source = Union[str, bytes, bytearray, memoryview, "os.PathLike[str]"]


class _Input(ctypes.Structure):
    _fields_ = [("data", c_char_p), ("size", c_size_t), ("name", c_char_p)]


class Array(ctypes.Structure):
    _fields_ = [
        ("type", c_char_p),
        ("rank", c_size_t),
        ("shape", POINTER(c_uint64)),
        ("data", c_void_p),
        ("size", c_size_t),
    ]


class _Finding(ctypes.Structure):
    pass


_Finding._fields_ = [
    ("severity", c_int),
    ("rule", c_char_p),
    ("message", c_char_p),
    ("file", c_char_p),
    ("line", c_uint),
    ("column", c_uint),
    ("word", c_int64),
    ("instruction", c_char_p),
    ("note_count", c_size_t),
    ("notes", POINTER(POINTER(_Finding))),
]


class _Result(ctypes.Structure):
    _fields_ = [
        ("status", c_int),
        ("verdict", c_char_p),
        ("finding_count", c_size_t),
        ("findings", POINTER(POINTER(_Finding))),
        ("report", c_char_p),
        ("output", c_void_p),
        ("output_size", c_size_t),
        ("array_count", c_size_t),
        ("arrays", POINTER(Array)),
        ("device", c_char_p),
    ]


_library = ctypes.CDLL(str(pathlib.Path(__file__).parent / "lib" / "libspvflow.so.1"))
_library.spvflow_version.restype = c_char_p
_library.spvflow_result_free.restype = None

VERSION: str = _library.spvflow_version().decode()

# Every module in text has a brace or a line end, so this matches no module.
_FILE_NAME = re.compile(r"[^\n{]+\.(mlir|mlirbc|spv|spvasm)")


@dataclasses.dataclass(frozen=True)
class Reply:
    """A copy of all that a spvflow_result holds."""

    result: Result
    output: bytes
    arrays: list[bytes]

    def error(self) -> Error:
        return Error(self.result.report, self.result.status, self.result.findings)


def read(source: Source, name: str = "<input>") -> _Input:
    """Makes the spvflow_input for text, bytes or a path."""
    if isinstance(source, os.PathLike) or (
        isinstance(source, str) and _FILE_NAME.fullmatch(source)
    ):
        name = os.fspath(source)
        data = pathlib.Path(name).read_bytes()
    elif isinstance(source, str):
        data = source.encode(errors="surrogateescape")
    else:
        data = memoryview(source).tobytes()
    return _Input(data, len(data), os.fsencode(name))


def _spell_options(options: Mapping[str, object]) -> list[bytes]:
    """Leaves out an option that is None, and repeats one that is a list."""
    spelled = []
    for name, value in options.items():
        for each in value if isinstance(value, list) else [value]:
            if each is not None:
                text = str(each).lower() if isinstance(each, bool) else each
                spelled.append(os.fsencode(f"{name.replace('_', '-')}={text}"))
    return spelled


def _decode(text: bytes) -> str:
    return text.decode(errors="replace")


def _copy_bytes(address: int, size: int) -> bytes:
    # ctypes.string_at keeps only 32 bits of a size.
    return (ctypes.c_char * size).from_address(address).raw


def _copy_findings(findings: Iterable[ctypes._Pointer[_Finding]]) -> tuple[Finding, ...]:
    return tuple(
        Finding(
            severity=("note", "remark", "warning", "error")[finding.severity],
            rule=_decode(finding.rule),
            message=_decode(finding.message),
            file=os.fsdecode(finding.file),
            line=finding.line or None,
            column=finding.column or None,
            word=finding.word if finding.word >= 0 else None,
            instruction=_decode(finding.instruction) or None,
            notes=_copy_findings(finding.notes[: finding.note_count]),
        )
        for finding in (pointer.contents for pointer in findings)
    )


def call(name: str, *arguments: object, **options: object) -> Reply:
    """Calls spvflow_NAME, and raises Error if that could not do its work."""
    spelled = _spell_options(options)
    function = _library[f"spvflow_{name}"]
    function.restype = POINTER(_Result)
    pointer = function(*arguments, (c_char_p * (len(spelled) + 1))(*spelled))
    try:
        given = pointer.contents
        reply = Reply(
            Result(
                status=Status(given.status),
                verdict=_decode(given.verdict),
                findings=_copy_findings(given.findings[: given.finding_count]),
                report=_decode(given.report),
                device=_decode(given.device) or None,
            ),
            _copy_bytes(given.output, given.output_size),
            [_copy_bytes(a.data, a.size) for a in given.arrays[: given.array_count]],
        )
    finally:
        _library.spvflow_result_free(pointer)
    if reply.result.status in (Status.BAD_CALL, Status.ABORTED):
        raise reply.error()
    return reply
