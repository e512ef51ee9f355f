from datetime import timedelta

import pytest

from doxa.store import queue


@pytest.fixture(autouse=True)
def queued_work_waits_for_settle(monkeypatch):
    """Otherwise it would take revisions at moments that a test cannot foresee."""
    monkeypatch.setattr(queue, "DELAY", timedelta(days=1))
