"""How the c runner builds, and its cache."""

import errno
import os
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from c_support import COMPILERS, Project, built_and_cached, files, outcomes, require_compiler


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def rebuilt(result):
    names = [path for path, file in files(result).items() if file["build_duration_us"]]
    assert built_and_cached(result) == (len(names), len(files(result)) - len(names))
    return names


def when_building(source, command):
    return f'case "$*" in *{source}*) {command};; esac'


@pytest.mark.parametrize("cc", COMPILERS)
def test_editing_a_header_rebuilds_exactly_its_readers(project, cc):
    project.cc = require_compiler(cc)
    inner = project.write("odd #$ name/inner.h", "#define N 1\n")
    project.write("outer.h", '#include "odd #$ name/inner.h"\n')
    system = project.write("system/system.h", "#define N 1\n")
    for name, header in ("a.c", '"outer.h"'), ("b.c", f'"{inner}"'), ("c.c", "<system.h>"):
        project.tests(name, f"#include {header}", n="CONFORM_ASSERT_EQ(N, 1);")
    args = ".", "--build-arg=-isystem", "--build-arg=system", "--build-arg=-MMD"
    assert rebuilt(project.run(*args)) == ["a.c", "b.c", "c.c"]
    os.utime(inner)
    assert rebuilt(project.run(*args)) == []

    before = inner.stat()
    inner.write_text("#define N 2\n")
    os.utime(inner, ns=(before.st_atime_ns, before.st_mtime_ns))
    result = project.run(*args)
    assert (rebuilt(result), result.ids("failed")) == (["a.c", "b.c"], ["a.c::n", "b.c::n"])
    system.write_text("#define N 3\n")
    result = project.run(*args)
    assert (rebuilt(result), result.counts) == (["c.c"], {"failed": 3})
    assert not result.of("warning")


@pytest.mark.parametrize("cc", COMPILERS)
def test_what_is_linked_in_is_part_of_the_key(project, cc):
    project.cc = require_compiler(cc)

    def make_library(value):
        source = project.write("lib dir/value.c", f"int archived(void) {{ return {value}; }}\n")
        subprocess.run([cc, "-c", "value.c"], cwd=source.parent, check=True)
        subprocess.run(["ar", "rcs", "libvalue.a", "value.o"], cwd=source.parent, check=True)

    make_library(1)
    project.write("lib/shared.h", "#define N 10\n")
    project.tests("lib/shared.c", '#include "shared.h"\nint shared(void) { return N; }', idle="")
    declarations = "int archived(void), shared(void);"
    project.tests("a.c", declarations, sum="CONFORM_ASSERT_EQ(archived() + shared(), 0);")
    link = [f"--build-arg={arg}" for arg in ("-Werror", "-L", "lib dir", "-lvalue", "-lm")]

    def outcome():
        result = project.run("a.c", "--precompile=lib/shared.c", *link)
        assert list(result.rows) == ["a.c::sum"]
        return result.rows["a.c::sum"]["failure"]["actual"], built_and_cached(result)

    assert [outcome(), outcome()] == [("11", (1, 0)), ("11", (0, 1))]
    make_library(2)
    assert outcome() == ("12", (1, 0))
    project.write("lib/shared.h", "#define N 20\n")
    assert outcome() == ("22", (1, 0))


def test_compiler_arguments_and_source_are_part_of_the_key(project):
    project.tests("a.c", t="")
    project.write("options", "-DX=1")
    project.wrap_compiler("")
    assert [rebuilt(project.run("a.c")) for _ in range(2)] == [["a.c"], []]
    assert rebuilt(project.run("a.c", "--build-arg=@options"))
    project.write("options", "-DX=2")
    assert rebuilt(project.run("a.c", "--build-arg=@options"))
    assert rebuilt(project.run("a.c", env={"CPATH": "elsewhere"}))
    assert rebuilt(project.run("a.c", "--no-cache"))
    assert not rebuilt(project.run("a.c", "--env=A=b", "--filter=*t"))
    with (project.root / "wrapper").open("a") as wrapper:
        wrapper.write("# A new release.\n")
    assert rebuilt(project.run("a.c"))
    project.tests("a.c", t="exit(1);")
    assert project.run("a.c").counts == {"failed": 1}


def test_a_new_header_that_hides_another_is_noticed(project):
    project.write("second/n.h", "#define N 1\n")
    project.tests("a.c", "#include <n.h>", n="CONFORM_ASSERT_EQ(N, 1);")
    args = "a.c", "--build-arg=-Ifirst", "--build-arg=-Isecond"
    assert project.run(*args).counts == {"passed": 1}
    project.write("first/n.h", "#define N 2\n")
    assert project.run(*args).counts == {"failed": 1}


def test_an_edit_during_the_build_is_not_cached(project):
    project.write("n.h", "#define N 1\n")
    project.tests("a.c", '#include "n.h"', n="CONFORM_ASSERT_EQ(N, 1);")
    edit = f'{project.cc} "$@"; echo "#define N 2" >n.h; exit'
    project.wrap_compiler(when_building("a.c", edit))
    first = project.run("a.c")
    assert (first.counts, first.warnings("cache-publish")) == ({"passed": 1}, ["a.c"])
    assert project.run("a.c").counts == {"failed": 1}


def test_a_source_among_the_arguments_never_gives_a_stale_program(project):
    project.cc = require_compiler("gcc")
    project.write("extra.c", "int extra;\n")
    project.tests("a.c", '#include "n.h"', n="CONFORM_ASSERT_EQ(N, 1);")
    for value, counter in (1, "passed"), (2, "failed"):
        project.write("n.h", f"#define N {value}\n")
        result = project.run("a.c", "--build-arg=extra.c")
        assert (result.counts, result.warnings("cache-publish")) == ({counter: 1}, ["a.c"])


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-100], lambda b: b[:-1] + b"?"])
def test_a_damaged_entry_is_rebuilt_with_a_warning(project, damage):
    project.tests("a.c", t="")
    project.run("a.c")
    (entry,) = project.cache.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    result = project.run("a.c")
    assert (result.exit_code, rebuilt(result)) == (0, ["a.c"])
    assert result.warnings("cache-rebuild") == ["a.c"]
    assert rebuilt(project.run("a.c")) == []


def test_runs_can_share_a_cache_at_once(project):
    project.write("lib/shared.c", "int shared;\n")
    for i in range(8):
        project.tests(f"t{i}.c", t="")
    args = ".", "--precompile=lib/shared.c", "--cache-dir=a/new/folder"
    with ThreadPoolExecutor(4) as pool:
        for result in pool.map(lambda k: project.run(*args, f"--shard={k}/2"), (1, 2, 1, 2)):
            assert (result.counts, result.of("warning")) == ({"passed": 4}, [])
    assert built_and_cached(project.run(*args)) == (0, 8)
    assert not project.cache.exists()


def test_without_a_usable_cache_every_run_builds(project):
    project.tests("a.c", t="")
    result = project.run("a.c", "--cache-dir=a.c")
    assert (result.exit_code, len(result.warnings("cache-off"))) == (0, 1)
    project.wrap_compiler('for a; do case "$a" in -MD|-vv|--version) exit 1;; esac; done')
    for _ in range(2):
        result = project.run("a.c")
        assert (result.counts, rebuilt(result)) == ({"passed": 1}, ["a.c"])
        assert "cannot list the files that it reads" in result.stderr
    assert result.summary["subject"] == "wrapper"


def test_a_file_that_does_not_build_is_one_case_under_any_filter(project):
    project.tests("bad.c", wanted="undeclared_name++;")
    project.tests("good.c", wanted="", other="")
    result = project.run(".", "--cases=wanted")
    assert (result.exit_code, outcomes(result)) == (1, {"bad.c": "compile_error", "good.c": "pass"})
    row = result.rows["bad.c::(file)"]
    assert "undeclared_name" in row["captured_stderr"]
    assert row["captured_stdout"] == ""
    assert "./bad.c" in files(result)["bad.c"]["build_argv"]
    assert built_and_cached(result) == (2, 0)
    assert list(project.rerun(row).rows) == ["bad.c::(file)"]


def test_a_baseline_can_hold_a_file_that_does_not_build(project):
    project.write("bad.c", "not C")
    project.write("skipped.c", "not C")
    project.tests("good.c", t="")
    project.write("baseline", "fail bad.c::hidden\nskip skipped.c::(file)\n")
    assert project.run(".", "--baseline=baseline", "--update-baseline").exit_code == 0
    assert "fail bad.c::hidden" in (project.root / "baseline").read_text()
    result = project.run(".", "--baseline=baseline")
    assert result.counts == {"passed": 1, "expected_failures": 1, "skipped": 1}
    assert (result.exit_code, built_and_cached(result), result.of("warning")) == (0, (1, 1), [])


def test_a_compiler_that_hangs_costs_one_file(project):
    project.tests("slow.c", t="")
    project.wrap_compiler(when_building("slow.c", 'touch "$TMPDIR/litter"; sleep 60'))
    result = project.run("slow.c", "--compile-timeout=0.2")
    assert (result.exit_code, outcomes(result)) == (1, {"slow.c": "compile_timeout"})
    assert files(result)["slow.c"]["timeout_us"] == 200000
    assert not list(project.tmp.iterdir())


def test_a_compiler_that_dies_is_retried(project):
    project.write("lib/shared.c", "int shared;\n")
    for name in "once", "always":
        project.tests(f"{name}.c", t="")
    project.write("wrong.c", "not C")
    project.wrap_compiler(
        "\n".join(
            [
                when_building("shared.c", "mkdir shared-died && kill -SEGV $$"),
                when_building("once.c", "mkdir once-died && kill -SEGV $$"),
                when_building("always.c", "kill -SEGV $$"),
            ]
        )
    )
    result = project.run(".", "--precompile=lib/shared.c", "--retries=2")
    attempts = result.of("attempt_finished")
    assert sorted((a["path"], a["step"], a["attempt_index"]) for a in attempts) == [
        ("always.c", "build", 1),
        ("always.c", "build", 2),
        ("lib/shared.c", "precompile", 1),
        ("once.c", "build", 1),
    ]
    assert {(a["term_kind"], a["term_value"]) for a in attempts} == {(1, signal.SIGSEGV)}
    assert {path: (f["outcome"], f["attempts_used"]) for path, f in files(result).items()} == {
        "always.c": ("compile_error", 3),
        "once.c": ("flaky", 2),
        "wrong.c": ("compile_error", 1),
    }
    assert built_and_cached(result) == (3, 0)


@pytest.mark.parametrize("script", ["exit 0", ': >"$2"; chmod +x "$2"; exit 0'])
def test_a_compiler_that_only_pretends_passes_nothing(project, script):
    project.program("a.c", "return 0;")
    project.wrap_compiler(when_building("a.c", script))
    result = project.run("a.c", "--kind=program", "--no-cache")
    assert (result.exit_code, result.counts) == (1, {"failed": 1})


def test_a_compiler_that_cannot_start_is_an_internal_error(project):
    project.tests("a.c", t="")
    project.cc = "no-such-compiler"
    result = project.run("a.c")
    (error,) = result.of("internal_error")
    assert (error["step"], error["program"], error["errno"]) == ("build", project.cc, errno.ENOENT)
    assert (result.exit_code, outcomes(result)) == (3, {"a.c": "not_run"})


def test_a_failed_precompile_names_its_casualties(project):
    project.write("shared.c", "int shared = undeclared_name;\n")
    project.tests("a.c", t="")
    project.tests("b.c", t="")
    result = project.run(".", "--precompile=shared.c")
    (failed,) = result.of("precompile_failed")
    assert (failed["step"], failed["casualties"]) == ("shared.c", ["a.c", "b.c"])
    assert (failed["term_kind"], failed["term_value"], failed["attempts_used"]) == (0, 1, 1)
    assert "undeclared_name" in failed["compiler_output"]
    assert outcomes(result) == dict.fromkeys(["a.c", "b.c"], "precompile_error")
    assert (result.exit_code, result.ids("failed")) == (1, ["a.c::(file)", "b.c::(file)"])
    assert built_and_cached(result) == (0, 0)


def test_names_that_look_like_options_are_built_as_files(project):
    project.tests("-o.c", t="")
    shutil.copy(project.root / "-o.c", project.root / "@x.c")
    assert project.run("--", "-o.c", "@x.c").counts == {"passed": 2}
