#!/usr/bin/env python3
"""Prints what ten times the input costs each stage and each command.

`scripts/bench --growth` runs this. FILTER, a regular expression, chooses rows
by "STAGE/SHAPE" or "COMMAND/SHAPE". The exit status is 1 if a command fails or
a factor is above the limit.

A stage takes three sizes under callgrind, and its memory is the heap's peak.
A command takes the two larger sizes for its peak of resident memory and for
its output. Under callgrind it takes the two smaller ones, unless the largest
is short too. What it costs on a module of one selection is taken off, since
that would hide the growth. The instructions of spirv-val are not counted: it
is quadratic, and the commands limit its time.
"""

import functools
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

PROGRAM = "build/bench/spvflow-growth"
FILTER = os.environ.get("FILTER", ".")
LIMIT = 15
COMMANDS = {
    "spv-translate-to-binary": "spv-translate --serialize-spirv {mlir}",
    "spv-translate-to-text": "spv-translate --deserialize-spirv {spv}",
    "spv-check": "spv-check --cfg-only {spv}",
    "spv-check-source": "spv-check --cfg-only --source {mlir} {spv}",
    "spv-roundtrip": "spv-roundtrip -j1 --timeout=0 --time-limit=1 {mlir}",
    "spv-run": "spv-run --skip-validation {mlir}",
    "spv-equiv": "spv-equiv --time-limit=600 {mlir} {spv}",
}
MOST_COUNTED_BYTES = 300_000
# Smaller figures tell nothing, and count as these.
LEAST_HEAP, LEAST_RESIDENT, LEAST_INSTRUCTIONS, LEAST_OUTPUT = 4096, 2 << 20, 100_000, 4096

Factors = dict[str, float]


def factor(sizes: list[int], least: int) -> float:
    """The greatest ratio of one figure to the one before it."""
    return max(max(now, least) / max(before, least) for before, now in zip(sizes, sizes[1:]))


def callgrind(command: list[str], options: list[str]) -> list[tuple[str, int]]:
    """Runs a command, and gives the label and the instructions of each dump."""
    with tempfile.TemporaryDirectory() as folder:
        tool = ["valgrind", "-q", "--tool=callgrind", f"--callgrind-out-file={folder}/%p"]
        subprocess.run([*tool, *options, *command], check=True, capture_output=True)
        dumps = []
        for path in Path(folder).iterdir():
            text = path.read_text(errors="replace")
            label = re.search(r"^desc: Trigger: Client Request: (.*)", text, re.M)
            if total := re.search(r"^summary: (\d+)", text, re.M):
                dumps.append((label[1] if label else "", int(total[1])))
        return dumps


def measure_stages() -> Iterator[tuple[str, Factors]]:
    rows = defaultdict(list)
    for label, instructions in callgrind([PROGRAM, FILTER], ["--instr-atstart=no"]):
        if label:
            name, count, heap = label.split()
            rows[name].append((int(count), instructions, int(heap)))
    for name, row in sorted(rows.items()):
        _, work, memory = (list(column) for column in zip(*sorted(row)))
        yield name, {"instructions": factor(work, 1), "memory": factor(memory, LEAST_HEAP)}


def count_instructions(command: list[str]) -> int:
    """Of the process that has the most. A child starts with its parent's count."""
    options = ["--toggle-collect=spvtools::SpirvTools::Validate*", "--collect-atstart=yes"]
    # The worker of spv-roundtrip is killed, and so writes nothing at its end.
    options.append("--dump-after=spvflow::validate::roundTrip(spvflow::input::Input*")
    return max(instructions for _, instructions in callgrind(command, options))


def measure_bytes(command: list[str]) -> tuple[int, int]:
    """The peak of resident memory, and the size of the output."""
    result = subprocess.run(["/usr/bin/time", "-f%M", *command], check=True, capture_output=True)
    return 1024 * int(result.stderr.split()[-1]), len(result.stdout)


def command_for(pattern: str, module: Path) -> list[str]:
    return [word.format(mlir=module, spv=module.with_suffix(".spv")) for word in pattern.split()]


@functools.cache
def measure_fixed_costs(pattern: str, module: Path) -> tuple[int, int]:
    command = command_for(pattern, module)
    # A command may load spirv-val's code for so small a module, and for no other.
    plain = command_for(COMMANDS["spv-translate-to-binary"], module)
    return count_instructions(command), min(measure_bytes(each)[0] for each in (command, plain))


def measure_command(pattern: str, least: Path, modules: list[Path]) -> Factors | str:
    """`least` has next to nothing, and `modules` are a shape's three sizes."""
    idle, empty = measure_fixed_costs(pattern, least)
    commands = [command_for(pattern, module) for module in modules]
    is_short = modules[2].with_suffix(".spv").stat().st_size < MOST_COUNTED_BYTES
    work = [count_instructions(each) for each in (commands[1:] if is_short else commands[:2])]
    if work[1] - idle < LEAST_INSTRUCTIONS:
        return "no count: callgrind did not see the command's work"
    sizes = [measure_bytes(command) for command in commands[1:]]
    return {
        "instructions": factor([each - idle for each in work], LEAST_INSTRUCTIONS),
        "memory": factor([resident - empty for resident, _ in sizes], LEAST_RESIDENT),
        "output": factor([output for _, output in sizes], LEAST_OUTPUT),
    }


def measure_commands(folder: Path) -> Iterator[tuple[str, Factors | str]]:
    """Gives the factors of each row, or the message of a command that failed."""
    subprocess.run([PROGRAM, "--write", folder], check=True)
    least = folder / "least" / "1.mlir"
    for shape in sorted(set(folder.iterdir()) - {least.parent}):
        modules = sorted(shape.glob("*.mlir"), key=lambda path: int(path.stem))
        has_entry = "spirv.EntryPoint" in modules[0].read_text()
        for command, pattern in COMMANDS.items():
            name = f"{command}/{shape.name}"
            needs_entry = command in ("spv-run", "spv-equiv")
            if not re.search(FILTER, name) or (needs_entry and not has_entry):
                continue
            try:
                yield name, measure_command(pattern, least, modules)
            except subprocess.CalledProcessError as error:
                message = (error.stdout + error.stderr).decode(errors="replace")
                yield name, f"status {error.returncode}: {message.strip()[:200]}"


def report(name: str, result: Factors | str) -> bool:
    """Prints a row, and says whether it is within the limit."""
    if isinstance(result, str):
        print(f"{name:40} failed with {result}", flush=True)
        return False
    is_within = max(result.values()) <= LIMIT
    cells = "".join(f"{what:>14} {times:5.1f}" for what, times in result.items())
    print(f"{name:40}{cells}{'' if is_within else '  above the limit'}", flush=True)
    return is_within


def main() -> int:
    verdicts = [report(*row) for row in measure_stages()]
    with tempfile.TemporaryDirectory() as folder:
        verdicts += [report(*row) for row in measure_commands(Path(folder))]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
