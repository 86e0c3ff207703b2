"""The Python package, and through it the C interface and its worker."""

import concurrent.futures
import doctest
import os
import pathlib
import pickle
import random
import signal
import subprocess
import sys
import time

import numpy
import pytest

import spvflow

ROOT = pathlib.Path(__file__).parents[2]
EDGES = ROOT / "examples" / "parallel-edges.mlir"
TEXT = EDGES.read_text()
SWAPPED = TEXT.replace("^both(%a : i32), ^both(%b : i32)", "^both(%b : i32), ^both(%a : i32)")
ENDLESS = TEXT.replace("spirv.Return", "spirv.Branch ^join")
INPUTS = [numpy.int32([1, 10, 20]), numpy.int32([0])]


def copy_kernel(element, capabilities=""):
    """A kernel that does `*out = value`."""
    return f"""
spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [Addresses, Kernel{capabilities}], []> {{
  spirv.func @copy(%value: {element}, %out: !spirv.ptr<{element}, CrossWorkgroup>) "None" {{
    spirv.Store "CrossWorkgroup" %out, %value : {element}
    spirv.Return
  }}
  spirv.EntryPoint "Kernel" @copy
}}"""


@pytest.fixture(scope="module")
def binary():
    return spvflow.serialize(TEXT)


def test_the_manual_is_right(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, attempted = doctest.testfile(str(ROOT / "docs" / "python.md"), module_relative=False)
    assert attempted and not failed


@pytest.mark.parametrize(
    "source",
    [EDGES, str(EDGES), TEXT.encode(), bytearray(TEXT, "utf-16"), TEXT.replace("\n", "\r\n")],
    ids=["path", "path in a string", "bytes", "UTF-16", "CRLF"],
)
def test_each_form_of_a_module_gives_the_same_binary(source, binary):
    assert spvflow.serialize(source) == binary


def test_options_reach_the_translators(binary):
    assert len(spvflow.serialize(TEXT, symbol_names=False)) < len(binary)
    assert b"parallel-edges.mlir" in spvflow.serialize(EDGES, debug_info=True)
    assert spvflow.deserialize(binary, generic=True).startswith('"spirv.module"()')
    with pytest.raises(spvflow.Error, match="takes one of auto, exact, error, never"):
        spvflow.serialize(TEXT, structurize="always")


def test_an_error_has_located_findings_and_can_be_pickled(tmp_path):
    path = tmp_path / "käse.mlir"
    path.write_text(TEXT.replace("%a : i32)", "%lost : i32)"))
    with pytest.raises(spvflow.Error) as raised:
        spvflow.serialize(path)
    error = pickle.loads(pickle.dumps(raised.value))
    (finding,) = error.findings
    assert (finding.severity, finding.rule) == ("error", "undefined-id")
    assert (finding.file, finding.line, finding.column) == (str(path), 17, 42)
    assert finding.notes[0].line == 7
    assert str(error).startswith(f"{path}:17:42: error: ")


def test_a_failed_check_is_false_and_names_the_instruction():
    invalid = spvflow.serialize(copy_kernel("i16"))
    result = spvflow.check(numpy.frombuffer(invalid, numpy.uint32))
    assert not result and result.verdict == "failed" and "Int16" in repr(result)
    assert result.findings[0].word > 0 and "OpTypeInt 16" in result.findings[0].instruction
    assert spvflow.check(invalid, cfg_only=True)
    with pytest.raises(spvflow.Error, match="which 'cfg-only' skips"):
        spvflow.check(invalid, cfg_only=True, target_env="vulkan1.2")
    with pytest.raises(spvflow.Error, match="Int16"):
        spvflow.serialize(copy_kernel("i16"), validate=True)


def test_prove_refutes_another_kernel(binary):
    result = spvflow.prove(SWAPPED, binary)
    assert result.verdict == "refuted" and result.status is spvflow.Status.FAILURE


def test_compare_gives_a_launch_that_tells_two_kernels_apart(binary):
    result = spvflow.compare(SWAPPED, binary)
    assert result.verdict == "different" and not result
    assert result.counterexample.startswith("// launch: ") and result.findings


def test_compare_takes_the_stored_launches_as_the_command_does(binary):
    with pytest.raises(spvflow.Error, match="takes 2 input"):
        spvflow.compare("// launch: --input 3xi32\n" + SWAPPED, binary)


def test_run_gives_lists_32_bit_elements():
    assert spvflow.run(EDGES, [[1, 10, 20], (0,)])[1].tolist() == [10]
    assert spvflow.run(copy_kernel("f32"), [1.5, [[0.0, 2]]])[1].tolist() == [[1.5, 2]]


def test_run_locates_a_fault_in_a_binary(binary):
    with pytest.raises(spvflow.Error) as raised:
        spvflow.run(binary, [[1, 10], [0]])
    (finding,) = raised.value.findings
    assert (finding.file, finding.rule) == ("<input>", "out-of-bounds")
    op_load = 61
    assert numpy.frombuffer(binary, numpy.uint32)[finding.word] & 0xFFFF == op_load


def test_run_takes_a_string_of_groups_as_the_command_does():
    x = numpy.ones(48, numpy.float32)
    kernel = ROOT / "examples" / "vector-add.mlir"
    arrays = spvflow.run(kernel, [x, x, 0 * x, 48], groups="12", group_size=4)
    assert arrays[2].tolist() == [2] * 48


def test_run_passes_on_the_interpreters_warnings():
    misaligned = TEXT.replace("%in1 : i32", '%in1 ["Aligned", 8] : i32')
    with pytest.warns(spvflow.FindingWarning, match=r"<input>:\d+:\d+: warning: misaligned"):
        assert spvflow.run(misaligned, INPUTS)[1] == [10]


def test_run_warns_of_an_array_of_another_type():
    with pytest.warns(spvflow.FindingWarning, match="f64"):
        spvflow.run(copy_kernel("f32"), [1.0, numpy.zeros(1)])


def test_roundtrip_can_pass_over_the_faults_of_its_input():
    invalid = spvflow.serialize(copy_kernel("i16"))
    assert spvflow.roundtrip(invalid).verdict == "failed"
    result = spvflow.roundtrip(invalid, input_faults="warn")
    assert result and result.findings[0].severity == "warning"


def test_roundtrip_runs_the_stored_launches():
    assert spvflow.roundtrip(TEXT).device == "interpreter"
    wrong = TEXT.replace("out=10", "out=11")
    assert [finding.rule for finding in spvflow.roundtrip(wrong).findings] == ["mismatch"]
    assert spvflow.roundtrip(wrong, device="none")


def test_roundtrip_has_no_verdict_if_nothing_ran_on_the_named_device():
    library = "spirv.module Physical64 OpenCL requires #spirv.vce<v1.2, [{}], []> {{}}".format(
        "Addresses, Kernel, Linkage"
    )
    assert spvflow.roundtrip(library)
    assert spvflow.roundtrip(library, device="interpreter").verdict == "unknown"


@pytest.mark.parametrize(
    "value, element, capabilities",
    [
        (-7, "i32", ""),
        (1.5, "f32", ""),
        (numpy.uint8(200), "i8", ", Int8"),
        (numpy.float16(0.1), "f16", ", Float16"),
        (numpy.int64(2**40), "i64", ", Int64"),
        (numpy.array(0.1, ">f8"), "f64", ", Float64"),
    ],
)
def test_run_keeps_types_and_shapes(value, element, capabilities):
    dtype = {int: "i4", float: "f4"}.get(type(value)) or value.dtype
    strided = numpy.arange(8).astype(dtype).reshape(2, 4)[:, ::2]
    _, out = spvflow.run(copy_kernel(element, capabilities), [value, strided])
    numpy.testing.assert_array_equal(out, [[value, 2], [4, 6]])
    assert strided[0, 0] == 0 and out.flags.writeable


def test_run_says_why_it_has_no_result():
    with pytest.raises(spvflow.Error) as raised:
        spvflow.run(EDGES, [numpy.int32([1, 10]), INPUTS[1]])
    assert raised.value.status is spvflow.Status.FAILURE
    assert raised.value.findings[0].line == 15
    with pytest.raises(spvflow.Error) as raised:
        spvflow.run(EDGES, INPUTS[:1])
    assert raised.value.status is spvflow.Status.BAD_CALL
    with pytest.raises(TypeError, match="complex"):
        spvflow.run(EDGES, [numpy.zeros(3, complex)])


def test_run_finds_the_runner(binary):
    try:
        assert spvflow.run(binary, INPUTS, device="opencl")[1] == [10]
    except spvflow.Error as error:
        assert error.status is spvflow.Status.NO_VERDICT and "cannot start" not in str(error)
        pytest.skip(f"the runner started, but {error}")


@pytest.mark.parametrize("action", [signal.SIG_DFL, signal.SIG_IGN], ids=["default", "ignored"])
def test_a_call_ends_at_its_timeout_whatever_sigchld_does(action):
    previous = signal.signal(signal.SIGCHLD, action)
    try:
        with pytest.raises(spvflow.Error) as raised:
            spvflow.run(ENDLESS, INPUTS, max_steps=2**62, timeout=0.05)
    finally:
        signal.signal(signal.SIGCHLD, previous)
    assert raised.value.findings[0].rule == "time-out"


@pytest.mark.parametrize("closed", [(0, 2), (1, 2), (0, 1, 2)], ids=str)
def test_a_host_may_have_closed_its_standard_streams(closed, binary):
    closes = "".join(f"os.close({stream}); " for stream in closed)
    program = f"import os, spvflow; {closes}os._exit(spvflow.check({binary}).status)"
    assert subprocess.run([sys.executable, "-B", "-c", program]).returncode == 0


def test_python_runs_during_a_call_and_survives_a_crash_of_the_worker():
    with concurrent.futures.ThreadPoolExecutor() as pool:
        call = pool.submit(spvflow.run, ENDLESS, INPUTS, max_steps=2**62, timeout=60)
        workers = []
        while not workers and not call.done():
            time.sleep(0.05)
            for children in pathlib.Path("/proc/self/task").glob("*/children"):
                workers += children.read_text().split()
        os.kill(int(workers[0]), signal.SIGKILL)
        assert call.exception().status is spvflow.Status.ABORTED
        assert call.exception().findings[0].rule == "crash"


def test_damaged_input_gives_a_result_or_an_error(binary, capfd):
    """SPVFLOW_DAMAGED_INPUTS sets the number of inputs of each kind."""
    bytecode = subprocess.check_output(["mlir-opt-22", "--emit-bytecode", EDGES])
    generator = random.Random(1)
    refused = 0
    for whole in [binary, bytecode, TEXT.encode()]:
        for _ in range(int(os.environ.get("SPVFLOW_DAMAGED_INPUTS", 4))):
            damaged = bytearray(whole)
            for _ in range(generator.randint(1, 3)):
                damaged[generator.randrange(4, len(whole))] = generator.randrange(256)
            try:
                result = spvflow.roundtrip(damaged, timeout=20)
                assert result or result.findings
            except spvflow.Error as error:
                assert error.findings
                refused += 1
    assert refused and capfd.readouterr() == ("", "")


def test_debug_information_is_kept_or_stripped_on_request():
    kernel = ROOT / "test" / "lit" / "debug-information" / "kernel.spvasm"
    producer = b"Debug info producer"
    text = spvflow.deserialize(kernel, debug_info=True)
    assert producer in spvflow.serialize(text, debug_info=True, validate=True)
    short = spvflow.serialize(spvflow.deserialize(kernel))
    assert b"square" in short and producer not in short
    assert b"square" not in spvflow.serialize(text, debug_info=True, strip_debug=True)
    assert "square" not in spvflow.deserialize(kernel, strip_debug=True)


def test_run_shows_what_the_kernel_prints(capsys):
    kernel = ROOT / "test" / "lit" / "interpreter" / "extensions" / "printf.spvasm"
    spvflow.run(kernel, [[7]])
    assert capsys.readouterr().err == "00 0xa,0xff 1.5 x<1%\n"
    with pytest.raises(spvflow.Error, match="assertion"):
        spvflow.run(kernel, [[0]])
    assert capsys.readouterr().err.startswith("00 ")
