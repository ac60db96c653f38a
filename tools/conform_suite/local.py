"""Runs the shards of a plan on this machine."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from .launch import Children, Job, launch
from .results import Shard


def run_here(
    jobs: dict[Shard, Job], folder: Path, on_done: Callable[[Shard], None], at_once: int, lock: int
) -> None:
    """However it ends, no child is left. Should this process be killed, they hold on to `lock`."""
    children = Children((lock,))
    for alone in (False, True):
        pool = ThreadPoolExecutor(1 if alone else at_once)
        try:
            started = {
                pool.submit(launch, job, str(shard.file(folder, "")), children): shard
                for shard, job in jobs.items()
                if job.runs_alone == alone
            }
            for future in as_completed(started):
                future.result()
                on_done(started[future])
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            children.stop()
            raise
        finally:
            pool.shutdown()
