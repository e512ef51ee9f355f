from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from threading import Barrier


def rent(kb, amount, **options):
    return kb.claim(subject="flat", predicate="rent", object=amount, exclusive=True, **options)


def ids(items):
    return [item.id for item in items]


def texts(items):
    return [item.text for item in items]


def day(year, month=1, of_month=1):
    return datetime(year, month, of_month, tzinfo=UTC)


def at_once(jobs):
    """Run the jobs in threads that start together, and return their results in order."""
    start = Barrier(len(jobs))

    def run(job):
        start.wait()
        return job()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))
