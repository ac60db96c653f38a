"""What `diff` and `report` read: the cases of one suite, from a run's folder or a bare stream."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from .events import Record, parse_object, read_stream
from .results import SUMMARY, field, read_run, typed
from .status import ToolError
from .summary import COUNTERS, check_summary

# A file's outcomes that come with no failing case when the file as a whole went wrong.
FILE_FAULTS = (
    *("fail", "crash", "timeout", "compile_error", "compile_timeout"),
    *("malformed_suite", "precompile_error"),
)


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    disposition: str  # One of the summary's counters.
    operation: str = ""
    kind: str = ""  # Of its failure.
    record: Record | None = None  # Its event, unless it simply passed.
    is_file: bool = False  # It stands for a whole file, and no counter includes it.


@dataclass
class Recording:
    name: str
    origin: Path
    part: str
    summary: Record
    problems: list[str]
    events: Callable[[], Iterator[Record]]

    def read(self, operations: dict[str, Counter[str]] | None = None) -> Iterator[Case]:
        """Yields each case that has a row, and each file. Adds up `operations` on the way."""
        explained = False
        try:
            for record in self.events():
                if record["event"] == "test_reported":
                    case = _case(record)
                    explained |= record.get("outcome") in FILE_FAULTS
                    yield case
                elif record["event"] == "file_finished":
                    yield _file(record, explained)
                    explained = False
                elif record["event"] == "session_finished" and operations is not None:
                    for row in field(record, "operations", list):
                        counts = operations.setdefault(field(row, "operation", str), Counter())
                        counts.update({name: field(row, name, int) for name in COUNTERS})
        except ValueError as error:
            raise ToolError(f"{self.origin}: broken events: {error}") from None


def _case(record: Record) -> Case:
    name, disposition, operation = (
        field(record, k, str) for k in ("id", "disposition", "operation")
    )
    case = Case(name, disposition, operation)
    if case.disposition not in COUNTERS:
        raise ValueError(f"{case.id} has the unknown disposition {case.disposition!r}")
    if case.disposition == "passed":
        return case
    failure = typed(record.get("failure", {}), dict, "'failure'")
    return replace(case, kind=str(failure.get("kind", "")), record=record)


def _file(record: Record, explained: bool) -> Case:
    name, outcome = record["path"].rpartition("/")[2], field(record, "outcome", str)
    if outcome in FILE_FAULTS and not explained:
        return Case(name, "failed", "", outcome, record, is_file=True)
    return Case(name, "passed", is_file=True)


def _stream_events(path: Path) -> Iterator[Record]:
    with path.open("rb") as lines:
        yield from read_stream(lines, path.name)


def _read_stream(path: Path) -> Recording:
    try:
        with path.open("rb") as lines:
            last = b"".join(deque(lines, maxlen=1))
        summary = check_summary(field(parse_object(last), "report", dict))
    except OSError as error:
        raise ToolError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError):
        raise ToolError(
            f"{path}: expected a folder from `conform-suite run`, or the whole of a stream from "
            "`conform --events`, which ends in session_finished"
        ) from None
    return Recording(path.stem, path, "", summary, [], partial(_stream_events, path))


def is_stream(path: Path) -> bool:
    return not path.is_dir() and path.name != SUMMARY


def read_recordings(path: Path) -> list[Recording]:
    if is_stream(path):
        return [_read_stream(path)]
    run = read_run(path)
    return [
        Recording(s.name, run.folder, run.part, s.summary, s.problems, partial(run.events, s))
        for s in run.suites
    ]
