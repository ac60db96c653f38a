"""Runs the shards of a plan, and then judges them by the files that they left."""

import argparse
import signal
from pathlib import Path

from . import console
from .folder import claim_of, judge, make_room, publish, taking
from .local import run_here
from .plan import Part, Plan, add_planning_arguments, make_plan
from .proof import Claim, Findings
from .results import Outline, Run, Suite
from .status import NO_VERDICT, complain, worst

INTERRUPTS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_planning_arguments(parser)
    add = parser.add_argument
    add("--out", metavar="DIR", type=Path, required=True, help="for the results")
    add("--scheduler", metavar="ADDRESS", help="hand the shards to this Dask scheduler")
    add("--quiet", action="store_true", help="print only problems and the verdict")


def _interrupt(*_: object) -> None:
    """Only the first one counts: another would cut short the ending of the children."""
    for number in INTERRUPTS:
        signal.signal(number, lambda *_: None)
    raise KeyboardInterrupt


def _catch_interrupts() -> None:
    for number in INTERRUPTS:
        is_nohup = number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN
        if not is_nohup:
            signal.signal(number, _interrupt)


def _execute(plan: Plan, options: argparse.Namespace, lock: int) -> bool:
    """False if it was interrupted."""
    folder = options.out.absolute()
    progress = console.Progress(len(plan.jobs), options.quiet)
    try:
        if options.scheduler is not None:
            from .cluster import run_on_cluster  # Few runs need it, and all would wait for it.

            run_on_cluster(plan.jobs, folder, progress.advance, options.scheduler)
        else:
            run_here(plan.jobs, folder, progress.advance, options.jobs, lock)
    except KeyboardInterrupt:
        return False
    finally:
        progress.clear()
    return True


def _conclude(outline: Outline, folder: Path, part: Part) -> Suite:
    claims: dict[str, list[Claim]] = {phase.name: [] for phase in outline.phases}
    for shard in outline.shards():
        claims[shard.phase].append(claim_of(folder, shard, str(shard)))
    suite = judge(outline, claims, Findings())
    suite.summary.update(shard_count=part.count, shard_index=part.index)
    return suite


def main(options: argparse.Namespace) -> int:
    _catch_interrupts()
    with taking(options.out) as lock:  # First, so that no failure leaves old results standing.
        plan = make_plan(options)
        make_room(options.out, plan.outlines)
        finished = _execute(plan, options, lock)
        suites = [_conclude(outline, options.out, options.shard) for outline in plan.outlines]
        run = Run(options.out, str(options.shard), suites)
        publish(run)
    console.show(run, options.quiet)
    if not finished:
        complain("interrupted")
    return run.exit_code if finished else worst(run.exit_code, NO_VERDICT)
