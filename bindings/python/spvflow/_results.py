"""What the calls return and raise."""

from __future__ import annotations

import dataclasses
import enum


class Status(enum.IntEnum):
    """How a call ended. The first four are the commands' exit statuses."""

    SUCCESS = 0
    FAILURE = 1
    BAD_CALL = 2
    NO_VERDICT = 3
    ABORTED = 4


@dataclasses.dataclass(frozen=True)
class Finding:
    """A located message. A part of the place that is unknown is None."""

    severity: str
    """One of "error", "warning", "remark" and "note"."""
    rule: str
    message: str
    file: str
    line: int | None
    column: int | None
    word: int | None
    """The offset in a binary, in words."""
    instruction: str | None
    notes: tuple[Finding, ...]


@dataclasses.dataclass(frozen=True, repr=False)
class Result:
    """A verdict with its findings. It is true only if the verdict is good."""

    status: Status
    verdict: str
    findings: tuple[Finding, ...]
    report: str
    """The findings as the commands print them."""
    device: str | None = None
    """The device that ran the module, if one did."""
    counterexample: str | None = None
    """From `compare`: a launch that `spv-run --launches` replays."""

    def __bool__(self) -> bool:
        return self.status is Status.SUCCESS

    def __repr__(self) -> str:
        # This is what pytest shows for a failed `assert spvflow.check(...)`.
        return f"<{self.verdict}\n{self.report}>" if self.report else f"<{self.verdict}>"


class Error(Exception):
    """A call could not give what it was asked for."""

    def __init__(self, report: str, status: Status, findings: tuple[Finding, ...]):
        # With all three as its arguments, the error can be pickled.
        super().__init__(report, status, findings)
        self.report = report
        self.status = status
        self.findings = findings

    def __str__(self) -> str:
        return self.report.rstrip()


class FindingWarning(UserWarning):
    """A call gave its result, and has a warning about it."""
