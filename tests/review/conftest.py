from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from doxa.cli.main import doxa as command
from tests.behaviour.conftest import queued_work_waits_for_settle  # noqa: F401
from tests.behaviour.helpers import decide, rent

ANA, BO = {"user_id": "ana"}, {"user_id": "bo"}
SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)>"
HOSTILE = f'{SCRIPT} "]) --> `x` %%{{init}}%% [bold]&amp; \x1b[2J\u202e 家\nend'


@pytest.fixture
def run(service, kb):
    """Runs a command on `kb`'s project."""

    def run(*arguments, keys="", project=kb.project, **variables):
        env = {"DOXA_HOME": str(service.settings.home), "DOXA_PROJECT": project, **variables}
        return CliRunner().invoke(
            command, list(map(str, arguments)), input=keys, env=env, catch_exceptions=False
        )

    return run


def tell(kb):
    """A superseded fact with what rested on it, two disputes, a decision, two people and an erasure."""
    old = rent(kb, 900, source="lease")
    budget = kb.assert_at("/flat/budget", "Fits", depends_on=old.id)
    plan = kb.assert_at("/flat/plan", "Stay", depends_on="/flat/budget")
    new = rent(kb, 950, source="lease")
    owner = {"subject": "shop", "predicate": "region", "exclusive": True}
    east = kb.claim(object="east", source="contract", **owner)
    law = kb.assert_at("/legal", "Local law applies", depends_on=east.id)
    decision = decide(kb, "/legal/forms", "File none", assertion_ids=law.id)
    west = kb.claim(object="west", source="invoice", **owner)
    rest, grpc = (kb.assert_at("/api", text) for text in ("REST", "gRPC"))
    hers = kb.claim(HOSTILE, source=HOSTILE, scope=ANA)
    his = kb.claim(subject="bo", predicate="keeps", object="zq-bees", scope=BO)
    erasure = kb.erase(kb.remember("zq-gone", extract=False).id)
    return SimpleNamespace(**locals())


@pytest.fixture(scope="session")
def story(service):
    """For tests that only read."""
    return tell(service.client(agent="planner"))
