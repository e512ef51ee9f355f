"""A call's cost follows what it touches, not the project's size. Cost is Neo4j's count of db hits."""

import re
import threading
from collections import Counter

import neo4j
import pytest

from doxa.store import cypher
from tests.behaviour.helpers import decide, facts, rent

QUERIES = cypher.as_run()
ANA = {"app": "shop", "user_id": "ana"}


def operators(plan):
    yield plan
    for child in plan.get("children", ()):
        yield from operators(child)


@pytest.mark.parametrize("name", QUERIES)
def test_no_query_scans(service, name):
    with service.database.session() as session:
        plan = session.run(f"EXPLAIN {QUERIES[name]}", cypher.packed({})).consume().plan
    assert [each["operatorType"] for each in operators(plan) if "Scan" in each["operatorType"]] == []


@pytest.mark.parametrize("name", QUERIES)
def test_every_lookup_names_its_seek(name):
    """Left to choose, Neo4j plans a scan while the store is small, and keeps it as the store grows."""
    lookups = [line for line in QUERIES[name].splitlines() if re.search(r"MATCH .*\(\w*:[\w|]+ \{", line)]
    assert [line for line in lookups if "USING INDEX SEEK" not in line] == []


def everything(kb):
    """Uses each verb, on a few items of its own."""
    turn = kb.remember("The rent went up.", session="talk", key="k", extract=False)
    old = rent(kb, 900, valid_from="2020", evidence=turn.id)
    base = kb.assert_at("/budget", "Fits", depends_on=old.id)
    kb.assert_at("/plan", "Stay", depends_on="/budget", scope=ANA)
    new = rent(kb, 950, valid_from="2024")
    rent(kb, 990, valid_from="2024", source="landlord")
    kb.assert_at("/budget", "Too dear")
    kb.retract(base.id)
    kb.retract(new.id)
    kb.retract(turn.id)
    kb.assert_at("/plan/docs", "Unread", arc="PAYLOADS")
    kb.falsify(kb.assert_at("/budget", "Tight", falsifiable_if="It is not").id, "It was not")
    kb.resolve_conflict(kb.conflicts(scope=ANA)[-1].id, "accept")
    kb.create_variants("/plan", "Where", {"here": "Stay", "there": "Move"})
    decide(kb, "/plan", "Stay", assertion_ids=base.id)
    kb.ingest("The gate is red.", origin="gate.md", scope=ANA)
    kb.ingest("The gate is green.", origin="gate.md", scope=ANA)
    first, *_ = facts(kb, "kiln", scope=ANA)
    kb.link(first.id, kb.commit("Kilns are hot.", scope=ANA).id, "supports")
    kb.reason("It is hot.", session="s", scope=ANA)
    kb.run_pass(duty=["extract", "consensus", "register", "synthesize"])
    kb.define_entity("oven", aliases="kiln", scope=ANA)
    kb.trace("s", scope=ANA)
    kb.retract(first.id)
    kb.reinstate(first.id)
    kb.reconcile(scope=ANA)
    kb.recall("oven", ranking="layered", layer=["wisdom"], scope=ANA)
    kb.verify_checkpoint(first.checkpoint)
    kb.feed(cursor=(first.revision << 24), limit=5, scope=ANA)
    kb.erase(source="gate.md")
    kb.erase(kb.remember("Hush.", scope=ANA).id)
    kb.remember("Hush.", scope={"user_id": "gone"})
    kb.erase(scope={"user_id": "gone"})
    for as_of in (None, new.revision, kb.get(new.id).recorded_at):
        kb.get(old.id, as_of=as_of)
        kb.why(old.id, as_of=as_of)
        kb.resolve("/plan", scope=ANA, as_of=as_of)
        kb.recall("flat rent", kind="assertion", as_of=as_of)
        kb.items(kind="assertion", status="retracted", scope=ANA, page_size=2, as_of=as_of)
        kb.items(kind=["claim", "utterance"], include_narrower=True, page_size=2, as_of=as_of)
        kb.conflicts(scope=ANA, include_narrower=True, as_of=as_of)
        kb.resolve_tree("/plan", as_of=as_of)
        kb.payloads("/plan", as_of=as_of)
        kb.impact("/budget", scope=ANA, as_of=as_of)
        kb.trust("/budget", as_of=as_of)
        kb.overview(as_of=as_of)
        kb.events(target=base.id, as_of=as_of)
        kb.events(event_type="assertion_orphaned", include_narrower=True, as_of=as_of)
        kb.diff(turn.revision, as_of)
        kb.picture(limit=12, scope=ANA, as_of=as_of)
        kb.picture("/plan", scope=ANA, as_of=as_of)
        kb.picture(old.id, as_of=as_of)
        kb.history(old.id, as_of=as_of)
        kb.history("/budget", as_of=as_of)
        kb.holdings(page_size=5, scope=ANA, as_of=as_of)


def fill(kb, count):
    assertions = {
        f"ast_{n:012x}": {"topic_path": f"/n{n}", "arc": 50, "content": "x", "scope": {"team": "other"}}
        for n in range(count)
    }
    kb.import_project({"version": "3.0", "assertions": assertions})
    kb.remember_many({"text": f"Turn {n}", "scope": ANA | {"user_id": f"u{n}"}} for n in range(count))
    kb.claim_many({"subject": f"s{n // 2}", "predicate": "version", "object": n} for n in range(count))
    kb.settle()


def test_no_query_costs_more_in_a_larger_project(service, monkeypatch):
    names, hits = {text: name for name, text in QUERIES.items()}, Counter()

    def profiled(run):
        def wrapper(self, query, parameters=None):
            text = getattr(query, "text", query)
            if text not in names or not threading.current_thread().name.startswith("call"):
                return run(self, query, parameters)
            result = run(self, f"PROFILE {text}", parameters)
            records = Records(result)
            hits[names[text]] += sum(each.get("dbHits", 0) for each in operators(result.consume().profile))
            return records

        return wrapper

    costs = []
    for count in (30, 400):
        kb = service.client()
        fill(kb, count)
        with monkeypatch.context() as patch:
            patch.setattr(neo4j.Session, "run", profiled(neo4j.Session.run))
            patch.setattr(neo4j.Transaction, "run", profiled(neo4j.Transaction.run))
            everything(kb)
        del hits["review/census"]  # it stops at 1,000 of each kind, which is more than there are here
        del hits["index/changes"]  # a call runs it only when it gets there before the background thread
        costs.append(hits.copy())
        hits.clear()

    small, large = costs
    assert len(small) >= 60
    assert {name: (small[name], cost) for name, cost in large.items() if cost > 1.1 * small[name] + 20} == {}


class Records(list):
    def single(self):
        return self[0] if self else None

    def consume(self):
        pass
