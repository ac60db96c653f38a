"""One JUnit file from those of a run's shards.

They are joined as bytes, since parsing them would take longer than the run did. The binary escapes
every `<` of a case's text, so whatever looks like a tag is one.
"""

import re
from collections import Counter
from collections.abc import Iterator
from html import escape
from typing import BinaryIO

from .results import Run, Shard, Suite
from .status import INTERNAL, NOTHING_JUDGED, ToolError
from .summary import read_object
from .text import inert

_SUITE = re.compile(rb'<testsuite name="[^"]*" tests="(\d+)" failures="(\d+)" errors="(\d+)"')
_FIRST, _OUTSIDE_CASES, _END = b"  <testsuite ", b'  <testsuite name="conform" ', b"</testsuites>\n"
_HEAD_SIZE = 160


def _testsuites_of(run: Run, suite: Suite, shard: Shard) -> bytes:
    path = shard.file(run.folder, ".xml")
    data = path.read_bytes() if path.exists() else b""
    if not data.endswith(_END):
        if suite.summary["complete"]:
            raise ToolError(f"{path} is missing or cut off", INTERNAL)
        return b""
    body = data[data.find(_FIRST) : -len(_END)]
    if _OUTSIDE_CASES in body and _was_idle(run, shard):
        body = body[: body.rindex(_OUTSIDE_CASES)]
    body = body.replace(b'<testsuite name="', f'<testsuite name="{shard}: '.encode())
    return body.replace(b'<testcase classname="', f'<testcase classname="{suite.name}.'.encode())


def _was_idle(run: Run, shard: Shard) -> bool:
    """Whether judging nothing is an error is for the suite's totals to say."""
    try:
        return read_object(shard.file(run.folder, ".json")).get("exit_code") == NOTHING_JUDGED
    except ValueError:
        return False


def _problems_of(suite: Suite) -> bytes:
    cases = [
        f'    <testcase classname="{suite.name}" name="(suite {number})">'
        f'<error type="error" message="{escape(inert(problem))}"></error></testcase>\n'
        for number, problem in enumerate(suite.problems, 1)
    ]
    counts = f'tests="{len(cases)}" failures="0" errors="{len(cases)}" skipped="0"'
    return f'  <testsuite name="{suite.name}" {counts}>\n{"".join(cases)}  </testsuite>\n'.encode()


def _testsuites(run: Run) -> Iterator[bytes]:
    for suite in run.suites:
        for shard in suite.shards():
            yield _testsuites_of(run, suite, shard)
        if suite.problems:
            yield _problems_of(suite)


def write(run: Run, out: BinaryIO) -> None:
    """The totals come first and are known last, so blanks keep their place."""
    totals = Counter(tests=0, failures=0, errors=0)
    out.write(b" " * _HEAD_SIZE + b">\n")
    for testsuites in _testsuites(run):
        for counts in _SUITE.findall(testsuites):
            totals.update(dict(zip(totals, map(int, counts), strict=True)))
        out.write(testsuites)
    out.write(_END)
    out.seek(0)
    out.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="conform"')
    out.write("".join(f' {name}="{value}"' for name, value in totals.items()).encode())
