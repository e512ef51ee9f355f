"""Checks a whole project: its invariants, its checkpoint chain, and its index against its graph."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from doxa.model import limits
from doxa.model.audit import Audit
from doxa.model.caller import Caller
from doxa.model.errors import Unavailable
from doxa.model.scope import scope_digest
from doxa.model.upkeep_requests import VerifyChain
from doxa.rules import invariants
from doxa.services.chain import Verifier
from doxa.services.indexer import Indexer
from doxa.store import changes, names
from doxa.store.database import Row
from doxa.store.graph import Graph
from doxa.store.index.protocol import Index
from doxa.store.registry import Registry
from doxa.store.snapshot import Reader

_SHOWN = 100
_ACYCLIC = ("SYNTHESIZED_FROM", "PROMOTED_FROM", "CRYSTALLIZED_FROM", "SUPERSEDES")


@dataclass(frozen=True)
class Auditor:
    graph: Graph
    registry: Registry
    indexer: Indexer
    index: Index
    verifier: Verifier

    def check(self, caller: Caller, _: object) -> list[Audit]:
        """With no project named, every project."""
        projects = [caller.project] if caller.project else [each.name for each in self.registry.projects()]
        return [self._twice(Caller(project, caller.name)) for project in projects]

    def _twice(self, caller: Caller) -> Audit:
        """An erasure or an undo during the audit looks like a fault."""
        audit = self._audit(caller)
        return (
            audit
            if audit.ok or self.graph.reader(caller.project).revision == audit.revision
            else self._audit(caller)
        )

    def _audit(self, caller: Caller) -> Audit:
        reader, count = self.graph.reader(caller.project), 0
        problems: defaultdict[str, list[str]] = defaultdict(list)
        lineage: TopologicalSorter[str] = TopologicalSorter()
        try:
            self.indexer.catch_up(caller.project, reader.revision)
            problems["Index"] += self._kept_though_erased(reader)
            reachable = True
        except Unavailable as error:
            problems["Index"], reachable = [str(error).removesuffix(".")], False
        for row in _items(reader):
            count += row["listed"]
            for invariant, problem in invariants.breaches(row):
                problems[invariant].append(f"{row['id']} {problem}")
            if before := [edge["id"] for edge in row["edges"] if edge["type"] in _ACYCLIC]:
                lineage.add(row["id"], *before)
            if reachable and row["listed"] and row["kind"] not in changes.UNINDEXED:
                until = self.index.until(caller.project, row["id"])
                if until is None or row["retired"] != (until <= reader.revision):
                    problems["Index"].append(f"{row['id']} is {'out of date there' if until else 'missing'}")
        try:
            lineage.prepare()
        except CycleError as error:
            problems["I4"].append(f"there is a cycle: {' -> '.join(error.args[1][:20])}")
        broken = self.verifier.chain(caller, VerifyChain()).problems
        problems["Chain"] = [
            f"checkpoint {each.sequence}: {(each.problem or '').removesuffix('.')}" for each in broken
        ]
        found = [f"{name}: {problem}." for name, each in problems.items() for problem in each[:_SHOWN]]
        return Audit(
            project=caller.project, revision=reader.revision, ok=not found, items=count, problems=found
        )

    def _kept_though_erased(self, reader: Reader) -> Iterator[str]:
        for id in reader.rows("check/erased", scope=scope_digest({})):
            if self.index.until(reader.project, id):
                yield f"{id} is erased, but still there"


def _items(reader: Reader) -> Iterator[Row]:
    after = names.prefix(reader.project)
    end = f"{after}~"
    while found := reader.rows("check/items", after=after, end=end, limit=limits.PAGE):
        yield from (row for row in found if not row["later"])
        after = max(row["uid"] for row in found)
