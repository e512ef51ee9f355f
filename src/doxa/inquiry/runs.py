"""The calls of inquiry. Each that starts a run checks all that it can before it stores anything."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from weakref import WeakValueDictionary

from doxa.inquiry import circuits, lens, optimization, publishing, shelf
from doxa.inquiry.asking import AGENTS_ROOM, Journal, Purse
from doxa.inquiry.circuit import Brain
from doxa.inquiry.corpus import Corpus, Source
from doxa.inquiry.driver import AnyJob, Checkpoint, Driver, News
from doxa.inquiry.generations import Generations
from doxa.inquiry.inquiry import PLANS, Brief, Inquiry
from doxa.inquiry.learning import Batch, Learning, PrincipleSet, Record, Tenet
from doxa.inquiry.optimization import Optimization
from doxa.language.llm import Priced, Size, load_sizes
from doxa.model import inquiry_requests as requests
from doxa.model.caller import OWNER, Caller, authenticated
from doxa.model.enums import Kind, RunStatus
from doxa.model.errors import FailedPrecondition, InvalidArgument, PermissionDenied
from doxa.model.inquiry import OPEN_RUNS, Circuit, Progress, Run, from_inquiry
from doxa.model.requests import Ingest
from doxa.model.results import Item, Page, new_id
from doxa.model.scope import Scope, sees, visible_from
from doxa.services import documents, holdings, lookups
from doxa.services.claims import Claims
from doxa.services.writer import missing
from doxa.settings import Settings
from doxa.store import rows
from doxa.store.database import Row
from doxa.store.graph import Graph
from doxa.store.snapshot import Reader

_PAST = 10  # principles of other runs, for analogies
_LEARNING, _GENERATIONS, _OPTIMIZING = 10.0, 10.0, 3.0  # dollars


@dataclass
class Runs:
    claims: Claims
    settings: Settings
    _drivers: WeakValueDictionary[str, Driver] = field(default_factory=WeakValueDictionary)

    @property
    def graph(self) -> Graph:
        return self.claims.scout.graph

    @cached_property
    def _sizes(self) -> Mapping[Size, Priced]:
        return load_sizes(self.settings)

    def inquire(self, caller: Caller, request: requests.Inquire) -> News:
        self._models(request.agent_mode)
        stored = self._documents(caller, request, request.scope)
        snapshot = self.graph.snapshot(caller.project)
        source = _source(snapshot.confirm(), request.scope, stored)
        data = self._profile(caller, source, request.seed)
        newest = holdings.newest(
            snapshot, [Kind.PROPOSED_BELIEF], visible_from(request.scope), 2 * _PAST, depth=200
        )
        past = list(
            filter(from_inquiry, lookups.by_id(snapshot, (each.id for each in newest), None).values())
        )[:_PAST]
        brief = Brief(
            source=source,
            data=data,
            past=[each.id for each in past],
            **request.model_dump(include=set(Brief.model_fields)),
        )
        learned, cap = circuits.load(snapshot, data.domain), PLANS[request.depth].cap
        brain = Brain(
            learned=learned, seed=request.seed, ablated=list(request.ablate), dopamine=learned.reward
        )
        job, read = Inquiry(brief=brief, brain=brain, lens=request.lens), self._ids(caller, source)
        return self._start(caller, request, job, brief, min(request.budget or cap, cap), read)

    def generations(self, caller: Caller, request: requests.Generations) -> News:
        self._models(request.agent_mode)
        reader = self.graph.reader(caller.project)
        first, brief = _finished(reader, request.id, request.scope)
        assert first.findings
        proposed = publishing.standing(reader, first.id, [Kind.PROPOSED_BELIEF])
        if any(each.supported for each in first.principles) and not proposed:
            raise FailedPrecondition(
                f"No proposal of {first.id} stands; name the run that replaced it, which `doxa runs` lists."
            )
        # What has been retracted or quarantined since then is not read.
        source = brief.source.model_copy(update={"revision": reader.revision})
        data = self._profile(caller, source, brief.seed)
        brief = brief.model_copy(update={"past": [], "source": source, "data": data})
        job = Generations(
            first=first.id,
            brief=brief,
            learned=circuits.load(reader, brief.data.domain),
            count=request.count,
            scores=[first.findings.score],
            lenses=list(filter(None, [first.lens])),
        )
        return self._start(
            caller, request, job, brief, request.budget or _GENERATIONS, self._ids(caller, brief.source)
        )

    def optimize(self, caller: Caller, request: requests.Optimize) -> News:
        self._models(request.agent_mode)
        reader = self.graph.reader(caller.project)
        first, brief = _finished(reader, request.id, {})
        job = Optimization(
            goal=brief.goal,
            record=optimization.record_of(first),
            learned=circuits.load(reader, brief.data.domain),
            apply=request.apply,
        )
        read = chain(
            self._ids(caller, brief.source), (each.id for each in first.principles if each.supported)
        )
        return self._start(caller, request, job, brief, request.budget or _OPTIMIZING, read)

    def learn(self, caller: Caller, request: requests.Learn) -> News:
        self._models(request.agent_mode)
        reader = self.graph.reader(caller.project)
        first, brief = _finished(reader, request.id, request.scope)
        if not (principles := publishing.standing(reader, first.id)):
            raise FailedPrecondition(f"No principle of {first.id} stands; name another run.")
        text, turn = shelf.set_of(reader, first.id)
        kept = PrincipleSet.model_validate_json(text)
        kept.rename(dict(reader.rows("inquiry/accepted", ids=[each.id for each in principles])))
        if unknown := request.outcomes.keys() - {each.id for each in kept.predictions}:
            raise InvalidArgument(
                f"{min(unknown)} is no prediction from {first.id}; use the ids that learn gave, like prd1."
            )
        settled = {each.id for each in kept.predictions if each.verdict}
        outcomes = {id: outcome for id, outcome in request.outcomes.items() if id not in settled}

        stored = self._documents(caller, request, first.scope)
        reader = self.graph.reader(caller.project)
        old = reader.rows("items/get", ids=[id for _, id in brief.source.documents])
        counted = {*kept.seen, *map(_digest, old)}
        if not brief.source.documents:  # it read all that was there
            stored = [row for row in stored if rows.item_from(row, None).revision > brief.source.revision]
        fresh = list({_digest(row): row for row in stored if _digest(row) not in counted}.values())
        parts = [fresh[place :: request.cycles] for place in range(min(request.cycles, len(fresh)))]
        batches = [
            Batch(source=_source(reader.revision, first.scope, part), digests=list(map(_digest, part)))
            for part in parts
        ]
        phases = (
            ["validate", "evolve"] * len(batches)
            + ["predict"] * bool(batches or request.situation)
            + ["feedback"] * bool(outcomes)
        )
        job = Learning(
            origin=first.id,
            goal=brief.goal,
            domain=brief.data.domain,
            scope=first.scope,
            today=self.graph.clock().date().isoformat(),
            tenets={each.id: _tenet(each, kept.records.get(each.id, Record())) for each in principles},
            kept=kept,
            turn=turn,
            batches=batches,
            situation=request.situation,
            outcomes=outcomes,
            phases=phases,
            reason=None if phases else "All of that had been counted before, so nothing has changed.",
        )
        foreseen = lookups.by_id(reader, (each.principle_id for each in kept.predictions), None)
        read = chain(job.tenets, foreseen, *(self._ids(caller, each.source) for each in batches))
        return self._start(caller, request, job, brief, request.budget or _LEARNING, read)

    def resume(self, caller: Caller, request: requests.Resume) -> News:
        run, row = shelf.find(self.graph.reader(caller.project), request.id, request.scope)
        if authenticated.get() not in (row.get("token"), OWNER):
            raise PermissionDenied(f"{run.id} was started with another token; use that one, or the owner's.")
        if run.status not in OPEN_RUNS:
            return (
                each
                for each in [Progress(run_id=run.id, message="It has ended already.", cost=run.cost, run=run)]
            )
        if "state" not in row:
            raise FailedPrecondition(f"{run.id} was cut short as it began; start it again.")
        state = Checkpoint.model_validate_json(row["state"])
        if request.answer and not state.agent_mode:
            raise InvalidArgument(f"{run.id} asks the service's model, and takes no answer; leave that out.")
        journal = Journal.model_validate_json(row.get("journal", "{}"))
        if journal.flying and run.id in self._drivers:
            raise FailedPrecondition(f"{run.id} still waits for the model; resume it once that has answered.")
        self._drivers[run.id] = driver = Driver(
            self.claims, self._models(state.agent_mode), caller.project, run, state, journal, row["turn"]
        )
        return driver.drive((request.step, request.answer) if request.answer else None)

    def get(self, caller: Caller, request: requests.Named) -> Run:
        return shelf.find(self.graph.reader(caller.project), request.id, request.scope)[0]

    def page(self, caller: Caller, request: requests.ListRuns) -> Page[Run]:
        return shelf.page(self.graph.reader(caller.project), request)

    def circuit(self, caller: Caller, request: requests.GetCircuit) -> Circuit:
        stored = circuits.load(self.graph.reader(caller.project), request.domain, request.version)
        return circuits.with_drift(stored)

    def roll_back(self, caller: Caller, request: requests.RollBackCircuit) -> Circuit:
        with self.claims.writer.writing(caller.project) as draft:
            return circuits.with_drift(circuits.roll_back(draft, request.domain, request.version))

    def _models(self, agent_mode: bool) -> Mapping[Size, Priced] | None:
        return None if agent_mode else self._sizes

    def _documents(self, caller: Caller, request: requests.Data, scope: Scope) -> list[Row]:
        """Those that are named, and then the texts, which it stores."""
        found = self.graph.reader(caller.project).rows(
            "items/get", ids=list(dict.fromkeys(request.documents))
        )
        usable = {
            item.id
            for item in (rows.item_from(row, None) for row in found)
            if item.kind == Kind.DOCUMENT and sees(scope, item.scope)
        }
        for id in (id for id in request.documents if id not in usable):
            raise (
                missing(caller.project, id)
                if id.startswith("doc_")
                else InvalidArgument(f"{id} is no document; give ids that ingest returned.")
            )
        texts = [Ingest(text=text, scope=scope, extract=False) for text in request.texts]
        for each in texts:
            documents.cut(each.text)
        ids = {documents.ingest(self.claims.writer, caller, each).id for each in texts} - usable
        return found + self.graph.reader(caller.project).rows("items/get", ids=list(ids))

    def _profile(self, caller: Caller, source: Source, seed: int) -> lens.Profile:
        data = lens.profile(Corpus(self.graph, caller.project, source).pieces(), seed)
        if not data.items:
            raise InvalidArgument(
                "There is no data in this scope; check the project and the scope, or give texts."
            )
        return data

    def _ids(self, caller: Caller, source: Source) -> Iterator[str]:
        return (each.item.id for each in Corpus(self.graph, caller.project, source).pieces())

    def _start(
        self,
        caller: Caller,
        request: requests.Start,
        job: AnyJob,
        brief: Brief,
        budget: float,
        read: Iterable[str],
    ) -> News:
        """`read` are the items whose words it will hold. It holds none until it has been joined to them."""
        run = Run(
            id=new_id("inq"),
            kind=job.kind,
            status=RunStatus.RUNNING,
            goal=brief.goal,
            scope=brief.source.scope,
            started_at=self.graph.clock(),
            budget=budget,
        )
        shelf.create(self.graph, caller.project, run, token=authenticated.get())
        shelf.tie(self.graph, caller.project, run.id, read)
        room = min(self.settings.llm_chunk, AGENTS_ROOM) if request.agent_mode else self.settings.llm_chunk
        state = Checkpoint(
            job=job, purse=Purse(budget=budget), agent=caller.name, agent_mode=request.agent_mode, room=room
        )
        stored = {
            "state": state.model_dump_json(),
            "brief": brief.model_dump_json() if job.kind in ("inquiry", "generations") else None,
        }
        self.graph.run(caller.project, "inquiry/save", id=run.id, turn=0, properties=stored)
        self._drivers[run.id] = driver = Driver(
            self.claims, self._models(request.agent_mode), caller.project, run, state, Journal(), 1
        )
        return driver.drive()


def _finished(reader: Reader, id: str, scope: Scope) -> tuple[Run, Brief]:
    run, row = shelf.find(reader, id, scope)
    if scope and scope != run.scope:
        raise PermissionDenied(f"{id} belongs to a broader scope; work on it from its own.")
    if run.findings is None:
        raise FailedPrecondition(
            f"{id} is {run.status} {run.kind}, with no findings; name an inquiry that has ended."
        )
    return run, Brief.model_validate_json(row["brief"])


def _source(revision: int, scope: Scope, stored: Sequence[Row]) -> Source:
    return Source(
        revision=revision,
        scope=scope,
        documents=sorted((row["item"]["seq"], row["item"]["id"]) for row in stored),
    )


def _digest(row: Row) -> str:
    return str(row["item"].get("content_hash") or row["item"]["id"])[:20]


def _tenet(item: Item, record: Record) -> Tenet:
    confidence = item.confidence or 0.0
    return Tenet(
        id=item.id,
        statement=item.text,
        confidence=confidence,
        before=confidence,
        grounds=item.evidence,
        **dict(record),
    )
