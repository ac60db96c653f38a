"""Baselines: a known fault is no failure, and anything else still is."""

import pytest

from support import conform, run, saved_variants
from unruly import PLUGIN, write_cases, write_dectest

ENDINGS = {
    "pass": "echo 1 -> 1",
    "fail": "echo 1 -> 2",
    "crash": "segv 1 -> 1",
    "timeout": "hang 1 -> 1",
    "decline": "decline why -> 1",
}


@pytest.fixture
def known(tmp_path):
    return tmp_path / "known.txt"


@pytest.mark.parametrize(
    ("verb", "ending", "counter", "exit_code"),
    [
        ("fail", "fail", "expected_failures", 0),
        ("crash", "crash", "expected_failures", 0),
        ("timeout", "timeout", "expected_failures", 0),
        ("skip", "crash", "skipped", 0),
        ("fail", "pass", "unexpected_passes", 1),
        ("crash", "pass", "unexpected_passes", 1),
        ("fail", "crash", "crashed", 1),
        ("fail", "timeout", "timed_out", 1),
        ("crash", "fail", "failed", 1),
        ("timeout", "crash", "crashed", 1),
        ("fail", "decline", "unsupported", 0),
    ],
)
def test_what_a_listed_case_counts_as(tmp_path, known, verb, ending, counter, exit_code):
    cases = write_cases(tmp_path / "a.decTest", 2, {1: ENDINGS[ending]})
    known.write_text(f"# A reason.\n\n{verb} a.decTest::c0001\n")
    done = run("gda", *PLUGIN, "--timeout", "0.5", "--baseline", known, cases)
    assert (done.counts, done.exit_code) == ({"passed": 1, counter: 1}, exit_code)
    assert done.summary["failed_ids"] == ["a.decTest::c0001"] * exit_code


def test_an_entry_is_stale_only_if_its_file_was_read(tmp_path, known):
    known.write_text("fail a.decTest::gone\nfail a.decTest::c0001\nfail b.decTest::c0000\n")
    cases = write_cases(tmp_path / "a.decTest", 2)
    done = run("gda", *PLUGIN, "--baseline", known, "--cases", "c0000", cases)
    assert (done.exit_code, done.warnings("stale-baseline")) == (0, ["a.decTest::gone"])


def test_a_baseline_cannot_excuse_a_malformed_case(tmp_path, known):
    known.write_text("fail a.decTest::c0001\n")
    cases = write_cases(tmp_path / "a.decTest", 2, {1: "echo 1"})
    assert run("gda", *PLUGIN, "--baseline", known, cases).exit_code == 2


@pytest.mark.parametrize(
    "text", ["flunk a.decTest::c0000", "fail", "fail c0000", "crash a.decTest::x"]
)
def test_a_broken_entry_is_named_by_its_line(tmp_path, known, text):
    known.write_text(f"fail a.decTest::x\n{text}\n")
    done = run("gda", *PLUGIN, "--baseline", known, write_cases(tmp_path / "a.decTest", 1))
    assert done.exit_code == 2
    assert done.stderr.startswith(f"{known}:2:")


def test_a_missing_baseline_is_no_empty_one(tmp_path, known):
    done = run("gda", *PLUGIN, "--baseline", known, write_cases(tmp_path / "a.decTest", 1))
    assert done.exit_code == 2


def test_however_it_was_saved(tmp_path, known):
    cases = write_cases(tmp_path / "a.decTest", 3, {1: ENDINGS["fail"], 2: ENDINGS["fail"]})
    clean = b"fail a.decTest::c0001\nfail a.decTest::c0002\n"
    summaries = []
    for data in (clean, *saved_variants(clean).values()):
        known.write_bytes(data)
        summaries.append(run("gda", *PLUGIN, "--baseline", known, cases).summary)
    assert summaries[0]["expected_failures"] == 2
    assert all(summary == summaries[0] for summary in summaries)


class TestUpdate:
    @staticmethod
    def update(known, *args):
        return run("gda", *PLUGIN, "--baseline", known, "--update-baseline", *args)

    def test_keeps_comments_and_what_was_not_selected(self, tmp_path, known):
        endings = ["pass", "crash", "fail", "timeout", "pass"]
        cases = write_cases(tmp_path / "a.decTest", 5, dict(enumerate(map(ENDINGS.get, endings))))
        known.write_text(
            "# Old faults.\nfail a.decTest::c0000\nfail a.decTest::c0001\n\n"
            "# Elsewhere.\nfail b.decTest::x\nfail a.decTest::c0004\n"
        )
        args = ["--timeout", "0.5", "--cases", "c0000..c0003", cases]
        updated = self.update(known, *args)
        assert known.read_text().split("\n") == [
            *("# Old faults.", "crash a.decTest::c0001", ""),
            *("# Elsewhere.", "fail b.decTest::x", "fail a.decTest::c0004", ""),
            *("fail a.decTest::c0002", "skip a.decTest::c0003", ""),
        ]
        rerun = run("gda", *PLUGIN, "--baseline", known, *args)
        assert (updated.exit_code, updated.counts) == (0, rerun.counts)
        text = known.read_text()
        self.update(known, *args)
        assert known.read_text() == text

    def test_lifts_the_cap_on_crashes(self, tmp_path, known):
        odd = dict.fromkeys(range(120), ENDINGS["crash"])
        done = self.update(known, write_cases(tmp_path / "a.decTest", 120, odd))
        assert (done.exit_code, done.counts) == (0, {"expected_failures": 120})

    def test_any_name_survives_the_round_trip(self, tmp_path, known):
        names = ["' a b '", "'#x'", "\x1b[31m", "\udcff", "a~2", "a", "a", "x::y"]
        cases = write_dectest(tmp_path / "# ü.decTest", *(f"{n} echo 1 -> 2" for n in names))
        self.update(known, cases)
        done = run("gda", *PLUGIN, "--baseline", known, cases)
        assert (done.exit_code, done.counts) == (0, {"expected_failures": len(names)})
        assert len(done.rows) == len(names)

    def test_needs_a_whole_run(self, tmp_path, known):
        known.write_text("fail a.decTest::c0000\n")
        cases = write_cases(tmp_path / "a.decTest", 2, {1: "echo 1"})
        assert self.update(known, cases).exit_code == 2
        sharded = conform("gda", "--baseline", known, "--update-baseline", "--shard", "1/2", cases)
        assert sharded.returncode == 2
        assert known.read_text() == "fail a.decTest::c0000\n"
