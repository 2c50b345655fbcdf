"""Runs tasks on the Dask cluster that a user names.

Dask logs a failed task's arguments and error, and sends the log to its scheduler. Both can quote a patient,
so tasks and outcomes travel sealed, as bytes that no log prints.
"""

import pickle
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from itertools import islice
from typing import Any

from attrs import field, frozen

from medaug_core.errors import InputError, MedaugError
from medaug_core.execution import Result, Task, WorkerLost, in_turn
from medaug_core.lexicon.store import added_names, added_path, open_index
from medaug_core.plugins.install import needs_extra
from medaug_core.plugins.registry import installed
from medaug_core.versions import versions_in

with needs_extra("medaug_core", "dask"):
    # Dask is only partly typed.
    distributed: Any = import_module("distributed")
    import cloudpickle

_ADDRESS = re.compile(r"((tcp|tls|wss?)://)?[^/\s]+:\d{1,5}")
_CONNECT_SECONDS = 10
_WORKER_SECONDS = 120


@frozen
class _Sealed:
    content: bytes = field(repr=False)


@frozen
class Cluster:
    _client: Any
    _installation: Mapping[str, str]

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        pending: deque[Any] = deque()
        for task in tasks:
            pending.append(self._submit(function, task))
            while len(pending) > self._room():
                yield _opened(pending.popleft())
        while pending:
            yield _opened(pending.popleft())

    def completed(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[Task, Result | WorkerLost]]:
        waiting = iter(tasks)
        running: dict[Any, Task] = {}
        ending = distributed.as_completed(loop=self._client.loop)
        while True:
            for task in islice(waiting, max(0, self._room() - len(running))):
                running[future := self._submit(function, task)] = task
                ending.add(future)
            if not running:
                return
            future = next(ending)
            try:
                outcome = _opened(future)
            except WorkerLost as error:
                outcome = error
            yield running.pop(future), outcome

    def _room(self) -> int:
        """How many tasks keep the workers busy, however many they are by now."""
        return 2 * len(self._client.nthreads()) + 2

    def _submit(self, function: Callable[[Task], Result], task: Task) -> Any:
        sealed = _Sealed(cloudpickle.dumps((function, task)))
        return self._client.submit(_run, sealed, self._installation, pure=False)


@contextmanager
def connected(address: str) -> Iterator[Cluster]:
    # Given no address, Dask would take one from its configuration or start a cluster with open ports.
    if not _ADDRESS.fullmatch(address):
        raise InputError(f"--scheduler takes an address such as tcp://10.0.0.5:8786, not {address!r}.")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, TypeError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            _wake(client)
            yield Cluster(client, _installation())
        except (distributed.client.FutureCancelledError, distributed.comm.CommClosedError):
            raise MedaugError(f"The connection to the Dask scheduler at {address} was lost.") from None


def _wake(client: Any) -> None:
    """Make sure that there is a worker. A cluster that grows on demand starts one for a waiting task."""
    waiting = client.submit(int, pure=False)
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError:
        raise MedaugError(f"The Dask scheduler has had no worker for {_WORKER_SECONDS} seconds.") from None
    waiting.release()


def _opened(future: Any) -> Any:
    try:
        result, error = pickle.loads(future.result().content)
    except distributed.KilledWorker:
        raise WorkerLost from None
    if error:
        raise error
    return result


def _run(sealed: _Sealed, expected: Mapping[str, str]) -> _Sealed:
    with in_turn():
        try:
            _refuse_other_installation(expected)
            function, task = pickle.loads(sealed.content)
            return _Sealed(cloudpickle.dumps((function(task), None)))
        except Exception as error:
            return _Sealed(cloudpickle.dumps((None, error)))


def _refuse_other_installation(expected: Mapping[str, str]) -> None:
    """What a worker lacks it reports when a task needs it. What differs would silently change results."""
    for name, own in _installation().items():
        if expected.get(name, own) != own:
            raise InputError(f"A worker of the cluster has another version of {name} than this machine.")


def _installation() -> dict[str, str]:
    added = {f"the ontology {name}": open_index(added_path(name)).header.digest for name in added_names()}
    return {**versions_in(installed()), **added}
