"""The testfloat runner with `host`, on the 6,133,248 level-1 vectors of f64_mulAdd (435 MB).

Times are CPU time, of the runner and its worker together. The vectors are testfloat_gen's where it
is on PATH, and otherwise those of the pinned sample, over and over.
"""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import (
    Bench,
    Command,
    Figure,
    Unavailable,
    Word,
    medians,
    peak_resident_mib,
    ratio,
)

FUNCTION = "f64_mulAdd"
NAME = f"{FUNCTION}.rnear_even.after.testfloat"
CASES = 6_133_248
RUNS = 5


def _write_vectors(bench: Bench) -> Path:
    path = bench.scratch / NAME
    with path.open("wb") as vectors:
        if shutil.which("testfloat_gen"):
            subprocess.run(["testfloat_gen", FUNCTION], stdout=vectors, check=True, timeout=600)
        else:
            lines = (bench.corpus("testfloat") / NAME).read_bytes().splitlines(keepends=True)
            vectors.writelines(lines[i % len(lines)] for i in range(CASES))
    return path


def _write_baseline(bench: Bench, vectors: Path) -> Path:
    path = bench.scratch / "baseline"
    argv: list[Word] = [
        bench.conform,
        "testfloat",
        "--update-baseline",
        "--baseline",
        path,
        vectors,
    ]
    subprocess.run(argv, stdout=subprocess.DEVNULL, check=True, timeout=600)
    return path


def _piped_peak_mib(bench: Bench, vectors: Path, times: int, exit_code: int) -> float:
    argv: list[Word] = [
        bench.conform,
        "testfloat",
        "--function",
        FUNCTION,
        f"--expect-cases={times * CASES}",
    ]
    pipe = bench.scratch / f"pipe{times}"
    os.mkfifo(pipe)
    with subprocess.Popen(["sh", "-c", 'exec cat "$@" >"$0"', pipe, *[vectors] * times]):
        return peak_resident_mib(bench, Command([*argv, "-"], exit_code, pipe))


def measure(bench: Bench) -> Iterator[Figure]:
    vectors = _write_vectors(bench)
    baseline = _write_baseline(bench, vectors)
    exit_code = int("fail " in baseline.read_text())
    run: list[Word] = [bench.conform, "testfloat", f"--expect-cases={CASES}", vectors]
    commands = [
        Command(["wc", "-l", vectors]),
        Command(run, exit_code),
        Command([*run, f"--baseline={baseline}"]),
        Command([*run, f"--baseline={baseline}", "--shard=1/1000"]),
    ]
    if shutil.which("testfloat_ver"):
        commands.append(Command(["testfloat_ver", FUNCTION], stdin=vectors))
    lines, plain, listed, shard, *verifier = (cost.cpu for cost in medians(commands, RUNS))

    if verifier:
        yield ratio("testfloat_ver, against a run", verifier[0], plain, at_least=10)
    yield ratio("a run, against wc -l", plain, lines)
    yield ratio("a run with its failures in a baseline, against without", listed, plain)
    yield ratio("one shard of a thousand, against wc -l", shard, lines)
    for times, what in ((1, "the runner's resident memory"), (10, "at ten times the input")):
        yield Figure(what, _piped_peak_mib(bench, vectors, times, exit_code), "MiB", at_most=32)
    if not verifier:
        raise Unavailable("testfloat_ver is not on PATH")
