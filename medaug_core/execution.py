"""Runs picklable tasks in this process, in local workers or on a Dask cluster."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from attrs import frozen

from medaug_core.errors import InputError, MedaugError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Task = TypeVar("Task")
Result = TypeVar("Result")

Progress = Callable[[int], None]
"""Is told how many more units of work are done."""

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_QUEUED = 3
"""Tasks in a worker's hands, so that it has the next one while this process is busy with its own."""
_BACKLOG = 32
"""Results that this process may hold while it waits for an earlier one, as it does while workers start."""
_SWITCH_SECONDS = 2e-4
_RARELY = 200_000
_TURN = threading.RLock()


class WorkerLost(MedaugError):
    """The process that ran a task ended without an answer."""

    def __str__(self) -> str:
        return "A worker process died, perhaps for lack of memory. Try fewer jobs on each machine."


def no_progress(done: int) -> None:
    """The `Progress` of callers who do not watch."""


@contextmanager
def in_turn() -> Iterator[None]:
    """Let one thread work at a time: components keep caches, and torch has one generator a process."""
    with _TURN:
        yield


@contextmanager
def rare_collections() -> Iterator[None]:
    """For work that makes many objects: Python's searches for cycles would take a third of its time."""
    usual = gc.get_threshold()
    if usual[0] == _RARELY:  # an outer block, or another thread's, raised it and will put it back
        yield
        return
    gc.set_threshold(_RARELY)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def cores() -> int:
    """How many this process may use, which in a container can be far fewer than the machine has."""
    import loky

    return int(loky.cpu_count())


@frozen
class Workers:
    """Where tasks run: `jobs` local processes, or the cluster of a Dask `scheduler`."""

    jobs: int = 1
    scheduler: str | None = None

    def __attrs_post_init__(self) -> None:
        if self.jobs < 1:
            raise InputError(f"The number of jobs must be 1 or more, not {self.jobs}.")
        if self.jobs > 1 and self.scheduler is not None:
            raise InputError("--jobs is for this machine and --scheduler for a cluster. Give one of them.")

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Give each task's result, in order. Only a few tasks are taken ahead, so memory stays flat."""
        if self.scheduler is not None:
            from medaug_core.cluster import connected

            with connected(self.scheduler) as cluster:
                yield from cluster.map(function, tasks)
        elif self.jobs == 1:
            yield from map(function, tasks)
        else:
            with _processes(self.jobs - 1, self.jobs) as pool, _attentive():
                yield from _shared_with(pool, self.jobs - 1, function, tasks)

    def completed(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[Task, Result | WorkerLost]]:
        """Give each long task with its result when it ends. One that kills its worker stops no other."""
        if self.scheduler is not None:
            from medaug_core.cluster import connected

            with connected(self.scheduler) as cluster:
                yield from cluster.completed(function, tasks)
        elif self.jobs == 1:
            yield from ((task, function(task)) for task in tasks)
        else:
            yield from _one_each(self.jobs, function, iter(tasks))


def _shared_with(
    pool: Executor, workers: int, function: Callable[[Task], Result], tasks: Iterable[Task]
) -> Iterator[Result]:
    """This process is one of the jobs: it runs a task whenever the workers have enough."""
    pending: deque[Future[Result]] = deque()
    depth = 1
    try:
        for task in tasks:
            if sum(not future.done() for future in pending) < depth * workers:
                pending.append(pool.submit(function, task))
            else:
                pending.append(_run_here(function, task))
                depth = min(depth + 1, _QUEUED)
            # Two at most, or the workers would run dry while the caller works off a backlog.
            for _ in range(2):
                if pending and (pending[0].done() or len(pending) > _BACKLOG + _QUEUED * workers):
                    yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor:
        raise WorkerLost from None


def _run_here(function: Callable[[Task], Result], task: Task) -> Future[Result]:
    future: Future[Result] = Future()
    future.set_result(function(task))
    return future


@contextmanager
def _attentive() -> Iterator[None]:
    """A worker's answer is read by a thread, a pipeful at a time, and each read waits for the GIL."""
    before = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(before)


def _one_each(
    jobs: int, function: Callable[[Task], Result], tasks: Iterator[Task]
) -> Iterator[tuple[Task, Result | WorkerLost]]:
    """Each job is a pool of one process, so that a death is known to be its task's alone."""
    with ExitStack() as pools:
        idle: list[Executor] = []
        running: dict[Future[Result], tuple[Task, Executor]] = {}
        while True:
            for task in islice(tasks, jobs - len(running)):
                pool = idle.pop() if idle else pools.enter_context(_processes(1, jobs))
                running[pool.submit(function, task)] = task, pool
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                task, pool = running.pop(future)
                if isinstance(future.exception(), BrokenExecutor):
                    yield task, WorkerLost()
                else:
                    idle.append(pool)
                    yield task, future.result()


@contextmanager
def _processes(count: int, jobs: int) -> Iterator[Executor]:
    """A pool whose processes each take one job's share of the cores."""
    import multiprocessing

    import loky
    from loky.backend.context import LokyContext

    share = str(max(1, cores() // jobs))
    limits = {name: min(share, os.environ.get(name) or share, key=_as_count) for name in _THREAD_LIMITS}
    lifeline, held_end = multiprocessing.Pipe(duplex=False)
    # Asked for by name, the context would be that of joblib's own loky, once scikit-learn is imported.
    pool = loky.ProcessPoolExecutor(
        count, context=LokyContext(), env=limits, initializer=_end_with, initargs=(lifeline,)
    )
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=sys.exception() is not None)
        held_end.close()


def _as_count(threads: str) -> float:
    return int(threads) if threads.isdigit() else float("inf")


def _end_with(lifeline: "Connection") -> None:
    """End this worker when its parent ends, however that ends, since workers hold patient text."""
    # Ctrl-C is the parent's to act on. A worker that began to clean up would be killed halfway through.
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        lifeline.poll(None)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
