#!/usr/bin/env python3
"""Times spv-run's interpreter beside Oclgrind and an OpenCL driver.

`scripts/bench --interpreter` runs this. Against Oclgrind it times whole
commands. The driver is the limit that compiled code sets, so against it the
figure is the time of one more launch, without start-up and compilation.
FILTER, a regular expression, chooses kernels by their file names.
"""

import argparse
import math
import os
import re
import resource
import struct
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

KERNELS = Path(__file__).parent / "kernels"
TRITON_KERNEL = "triton_red_fused__to_copy_add_mean_mul_pow_rsqrt_6"


@dataclass
class Benchmark:
    source: Path
    entry: str
    groups: tuple[int, int]
    group_size: tuple[int, int]
    inputs: list[str]
    """As spv-run spells them, with one value for all elements."""

    def launch(self) -> list[str]:
        options = [f"--entry={self.entry}", "--groups={},{}".format(*self.groups)]
        options.append("--group-size={},{}".format(*self.group_size))
        return options + [f"--input={value}" for value in self.inputs]

    def simulation(self) -> str:
        """The same launch as a file for oclgrind-kernel."""
        grid = [a * b for a, b in zip(self.groups, self.group_size)]
        lines = [str(self.source), self.entry, "{} {} 1".format(*grid)]
        lines.append("{} {} 1".format(*self.group_size))
        for spelling in self.inputs:
            shape, value = spelling.split("=")
            count = math.prod(int(size) for size in shape.split("x")[:-1])
            lines.append(f"<size={4 * count} fill={value}>")
        return "\n".join(lines) + "\n"


@dataclass
class Times:
    wall: float
    processor: float


def measure(command: list[str], runs: int) -> Times:
    def processor_time() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    best = Times(math.inf, math.inf)
    for _ in range(runs):
        start = Times(time.perf_counter(), processor_time())
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode:
            raise RuntimeError(f"{command[0]} failed: {result.stderr.strip()}")
        best.wall = min(best.wall, time.perf_counter() - start.wall)
        best.processor = min(best.processor, processor_time() - start.processor)
    return best


def without_intel_attributes(binary: bytes) -> bytes:
    """Drops KernelAttributesINTEL, which Intel's CPU runtime refuses."""
    words = struct.unpack(f"<{len(binary) // 4}I", binary)
    kept, at = list(words[:5]), 5
    while at < len(words):
        instruction = words[at : at + (words[at] >> 16)]
        opcode = words[at] & 0xFFFF
        is_capability = opcode == 17 and instruction[1] == 5892
        is_mode = opcode == 16 and instruction[2] == 5893
        if not is_capability and not is_mode:
            kept += instruction
        at += len(instruction)
    return struct.pack(f"<{len(kept)}I", *kept)


def compare_with_oclgrind(benchmark: Benchmark, run: list[str], scratch: Path) -> None:
    simulation = scratch / "kernel.sim"
    simulation.write_text(benchmark.simulation())
    for label in ("plain", "races"):
        ours = ["--detect-races"] if label == "races" else []
        theirs = ["--data-races"] if label == "races" else []
        own = measure(run + benchmark.launch() + ours, 5)
        peer = measure(["oclgrind-kernel", *theirs, str(simulation)], 1)
        print(
            f"  {label}: {own.wall:.3f} s, Oclgrind {peer.wall:.1f} s:",
            f"{peer.wall / own.wall:.0f} times as fast;",
            f"{peer.processor / own.processor:.0f} times by processor time",
        )


def compare_with_driver(benchmark: Benchmark, run: list[str], scratch: Path) -> None:
    def launch_time(device: str, repeats: int) -> float:
        launches, times = scratch / "launches", []
        for count in (1, 1 + repeats):
            launches.write_text(f"// launch: {' '.join(benchmark.launch())}\n" * count)
            options = [f"--device={device}", f"--launches={launches}"]
            times.append(measure(run + options, 2).wall)
        return (times[1] - times[0]) / repeats

    own = launch_time("interpreter", 5)
    try:
        limit = launch_time("opencl", 100)
    except RuntimeError as error:
        print(f"  launch: {own * 1e3:.0f} ms; no driver to compare with: {error}")
        return
    print(
        f"  launch: {own * 1e3:.0f} ms, the driver {limit * 1e3:.1f} ms:",
        f"{own / limit:.0f} times as long",
    )


def triton_benchmark(cache: Path) -> Benchmark:
    """A root mean square norm of 256 rows, from Triton's cache."""
    source = min(cache.rglob(TRITON_KERNEL + ".spv"))
    matrix = "256x4096xbf16=1"
    inputs = [matrix, matrix, "4096xbf16=1", "f64=1e-5", matrix, "i32=256", "i32=4096"]
    inputs += ["1xi8=0", "16xf32=0"]  # Scratch memory, and workgroup memory.
    return Benchmark(source, TRITON_KERNEL, (256, 1), (512, 1), inputs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("triton_cache", nargs="?", type=Path)
    cache = parser.parse_args().triton_cache
    matrices = ["256x256xf32=1"] * 3 + ["i32=256"]
    sums = ["65536xi32=1", "1xi32=0"]
    benchmarks = [
        Benchmark(KERNELS / "tiled-matmul.cl", "tiled", (16, 16), (16, 16), matrices),
        Benchmark(KERNELS / "collatz.cl", "collatz", (128, 1), (128, 1), ["16384xi32=0"]),
        Benchmark(KERNELS / "reduction.cl", "reduction", (256, 1), (256, 1), sums),
    ]
    if cache:
        benchmarks.append(triton_benchmark(cache))
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        binary = scratch / "kernel.spv"
        run = ["spv-run", str(binary), "--quiet"]
        for benchmark in benchmarks:
            if not re.search(os.environ.get("FILTER", ""), benchmark.source.name):
                continue
            print(benchmark.source.name, flush=True)
            if benchmark.source.suffix == ".cl":
                compiler = ["clang-22", "--target=spirv64v1.4", "-cl-std=CL1.2", "-O2"]
                subprocess.run([*compiler, "-c", benchmark.source, "-o", binary], check=True)
                compare_with_oclgrind(benchmark, run, scratch)
            else:
                # Oclgrind takes no SPIR-V, and spirv-val rejects Triton's.
                binary.write_bytes(without_intel_attributes(benchmark.source.read_bytes()))
                run.append("--skip-validation")
            compare_with_driver(benchmark, run, scratch)


if __name__ == "__main__":
    main()
