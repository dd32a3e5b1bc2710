"""Every core, the same answer: BLAS stays on one thread and only the outermost loop spreads."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, TypeVar

import joblib
import scipy.linalg  # noqa: F401  (its BLAS must be loaded before the controller looks)
from threadpoolctl import ThreadpoolController

from chemometrics.progress import Event, Progress, silent

Item = TypeVar("Item")
Result = TypeVar("Result")

_thread = threading.local()
_pin_lock = threading.Lock()
_pin = ExitStack()
_pin_holders = 0
_controller = cache(ThreadpoolController)
_core_count = cache(joblib.cpu_count)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The thread count changes the last bits of a sum, and a genetic search amplifies them.

    The limit is process-wide, so it is lifted only when the last holder leaves.
    """
    global _pin_holders
    with _pin_lock:
        if not _pin_holders:
            _pin.enter_context(_controller().limit(limits=1, user_api="blas"))
        _pin_holders += 1
    try:
        yield
    finally:
        with _pin_lock:
            _pin_holders -= 1
            if not _pin_holders:
                _pin.close()


def _is_worker() -> bool:
    return getattr(_thread, "is_worker", False)


@contextmanager
def thread_map() -> Iterator[Callable[..., Iterator[Any]]]:
    """Give a `map` for millisecond tasks, for which joblib's dispatch is too slow."""
    if _is_worker() or _core_count() == 1:
        yield map
        return
    pool = ThreadPoolExecutor(_core_count())
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)


class _Tally:
    """Adds up the tasks' progress, and stops them all once one has failed or been cancelled."""

    def __init__(self, progress: Progress = silent, task_count: int = 0) -> None:
        self._progress = progress
        self._fractions = [0.0] * task_count
        self._lock = threading.Lock()
        self.failure: BaseException | None = None

    def __reduce__(self) -> tuple[object, ...]:  # on another machine there is nobody to tell
        return _Tally, ()

    def report(self, task: int, event: Event) -> None:
        if self.failure:
            raise self.failure
        if self._fractions:
            with self._lock:
                self._fractions[task] = event.fraction
                done = sum(self._fractions) / len(self._fractions)
                self._progress(Event(event.stage, done, event.curve if task == 0 else ()))


def _run(work: Callable[[Item, Progress], Result], item: Item, task: int, tally: _Tally) -> Result:
    was_worker, _thread.is_worker = _is_worker(), True
    try:
        with one_blas_thread():
            return work(item, lambda event: tally.report(task, event))
    finally:
        _thread.is_worker = was_worker


def run_all(
    work: Callable[[Item, Progress], Result],
    items: Sequence[Item],
    progress: Progress,
    stage: str,
) -> list[Result]:
    """Return `work(item, progress)` for each item: on threads, or on joblib's active backend."""
    tally = _Tally(progress, len(items))
    calls = [(work, item, task, tally) for task, item in enumerate(items)]
    if _is_worker():
        outcomes = (_run(*call) for call in calls)
    else:
        parallel = joblib.Parallel(-1, prefer="threads", return_as="generator", batch_size=1)
        outcomes = parallel(joblib.delayed(_run)(*call) for call in calls)
    results = []
    try:
        for task, result in enumerate(outcomes):
            results.append(result)
            tally.report(task, Event(stage, 1.0))
    except BaseException as error:
        tally.failure = error
        outcomes.throw(error)  # lets joblib wind down as it does for a failed task
    return results
