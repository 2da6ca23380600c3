"""Spreads jobs over boards, each in a thread of its own."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Worker = TypeVar("Worker")
Job = TypeVar("Job")
Result = TypeVar("Result")


def in_order(
    new_worker: Callable[[], Worker],
    work: Callable[[Worker, Job], Result],
    jobs: Iterable[Job],
    threads: int,
) -> Iterator[tuple[Job, Result]]:
    """Each worker gets its jobs in order too. Few results wait, however many jobs there are."""
    own, pending = threading.local(), deque[tuple[Job, Future[Result]]]()

    def do(job: Job) -> Result:
        if not hasattr(own, "worker"):
            own.worker = new_worker()
        return work(own.worker, job)

    def oldest() -> tuple[Job, Result]:
        job, future = pending.popleft()
        return job, future.result()

    pool = ThreadPoolExecutor(threads)
    try:
        for job in jobs:
            pending.append((job, pool.submit(do, job)))
            if len(pending) >= 2 * threads:
                yield oldest()
        while pending:
            yield oldest()
    finally:
        pool.shutdown(cancel_futures=True)
