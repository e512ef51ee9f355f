"""Which use case answers each call. There is no logic here."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

from doxa.model import admin, requests, review
from doxa.model import inquiry_requests as inquiry
from doxa.model import ledger_requests as ledger
from doxa.model import stage_requests as stage
from doxa.model import upkeep_requests as upkeep
from doxa.model.caller import Caller
from doxa.model.enums import Duty
from doxa.model.gates import Request
from doxa.model.inquiry import Progress
from doxa.model.results import Page, Written
from doxa.server.wiring import Parts
from doxa.services import (
    assertions,
    chain,
    chronicle,
    commitments,
    context,
    decisions,
    definitions,
    differences,
    disputes,
    documents,
    entities,
    explanation,
    exports,
    feed,
    history,
    holdings,
    imports,
    links,
    listings,
    lookups,
    memory,
    payloads,
    pictures,
    promotion,
    proposals,
    quarantine,
    reasoning,
    recall_log,
    reopening,
    reports,
    resolutions,
    retraction,
    statistics,
    tree,
    tuning,
    undoing,
    variants,
)

Reply = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Route:
    """For a bulk call, `answer` takes a list of `model`s; for an upload, one and the pieces."""

    model: type[Request]
    answer: Callable[[Caller, Any], Any]  # a reply or, for a call that follows events, replies without end


def routes(parts: Parts) -> dict[str, Route]:
    graph, claims, remember = parts.graph, parts.claims, partial(memory.remember, parts.writer)

    writer, control, custodian, warmth = parts.writer, parts.control, parts.custodian, parts.recaller.warmth

    def recall(caller: Caller, request: requests.Recall) -> Reply:
        hits = parts.recaller.recall(caller, request)
        return {"items": hits, **vars(hits)}

    def get(caller: Caller, request: requests.Get) -> Reply:
        item = lookups.get(graph, caller, request)
        warmth.touch(caller, [] if request.view.as_of else [item])
        return {"item": item}

    def bulk(write: Callable[[Caller, Any], list[Written]]) -> Callable[[Caller, Sequence[Any]], Reply]:
        def answer(caller: Caller, batch: Sequence[Any]) -> Reply:
            written = write(caller, batch) if batch else []
            parts.indexer.keep_near(caller.project, max((each.revision for each in written), default=0))
            return {"written": written}

        return answer

    def prompt(caller: Caller, request: requests.Context) -> Reply:
        text, ids, revision = context.context(parts.recaller, caller, request)
        return {"text": text, "ids": ids, "revision": revision}

    def watch(caller: Caller, request: upkeep.Feed) -> Iterator[Reply | None]:
        for count, news in enumerate(feed.watch(graph, caller, request)):
            yield {"news": news} if news.events or not count else None  # the first says where it has begun

    def single(model: type[Request], field: str, answer: Callable[..., Any], *given: Any) -> Route:
        return Route(model, lambda c, r: {field: answer(*given, c, r)})

    def paged(model: type[Request], field: str, answer: Callable[..., Page[Any]], *given: Any) -> Route:
        return Route(model, lambda c, r: _page(field, answer(*given, c, r)))

    def running(model: type[Request], start: Callable[..., Generator[Progress, None, None]]) -> Route:
        def replies(caller: Caller, request: Request) -> Iterator[Reply]:
            with closing(start(caller, request)) as news:
                yield from ({"progress": each} for each in news)

        return Route(model, replies)

    def plain(model: type[Request], change: Callable[..., Any]) -> Route:
        """A write with no model work to do before the lock."""
        return single(model, "written", parts.writer.one, change)

    return {
        "Remember": Route(requests.Remember, lambda c, r: {"written": remember(c, [r])[0]}),
        "RememberMany": Route(requests.Remember, bulk(remember)),
        "Recall": Route(requests.Recall, recall),
        "Ingest": single(requests.Ingest, "written", documents.ingest, writer),
        "Context": Route(requests.Context, prompt),
        "Claim": Route(requests.Claim, lambda c, r: {"written": claims.claim(c, [r])[0]}),
        "ClaimMany": Route(requests.Claim, bulk(claims.claim)),
        # Items of any kind
        "Get": Route(requests.Get, get),
        "Why": single(requests.Get, "explanation", explanation.why, graph),
        "ListItems": paged(requests.ListItems, "items", listings.items, graph),
        "ListConflicts": paged(requests.ListConflicts, "conflicts", listings.conflicts, graph),
        "Retract": plain(requests.Retract, partial(retraction.retract, claims)),
        "Reinstate": plain(ledger.Reinstate, partial(undoing.reinstate, claims)),
        "ListLinks": single(requests.Get, "links", links.of_item, graph),
        # Beliefs and reasoning
        "Connect": plain(ledger.Connect, partial(links.connect, claims)),
        "Quarantine": plain(ledger.Quarantine, quarantine.quarantine),
        "Release": plain(ledger.Release, partial(quarantine.release, claims)),
        "Reason": single(ledger.Reason, "written", reasoning.reason, writer),
        "Hypothesize": single(ledger.Hypothesize, "written", reasoning.hypothesize, writer),
        # The transitions, from T1 to T13
        "Extract": single(upkeep.Transition, "report", control.extract),
        "Supersede": plain(ledger.Supersede, partial(links.supersede, claims)),
        "Synthesize": single(upkeep.Transition, "report", control.review, Duty.SYNTHESIZE),
        "Revise": single(upkeep.Transition, "report", control.review, Duty.REVISE),
        "Consensus": single(upkeep.Consensus, "report", control.consensus),
        "Trace": single(upkeep.Trace, "report", control.trace),
        "Commit": single(ledger.Commit, "written", commitments.commit, claims),
        "Decay": single(requests.Get, "freshness", warmth.freshness),
        "Erase": single(upkeep.Erase, "erasure", custodian.eraser.erase),
        "Expire": single(upkeep.Rehearsable, "erasure", custodian.eraser.expire),
        "Propose": single(upkeep.Transition, "report", control.review, Duty.PROPOSE),
        "Accept": plain(ledger.Accept, partial(proposals.accept, claims)),
        "Reject": plain(ledger.Reject, proposals.reject),
        "Crystallize": single(ledger.Crystallize, "written", reasoning.crystallize, claims),
        # The Custodian
        "RunPass": single(upkeep.RunPass, "report", control.run),
        "ListPasses": paged(upkeep.ListRecords, "passes", control.passes),
        "GetBacklog": single(Request, "backlog", control.backlog),
        "RetryDead": single(Request, "backlog", control.retry_dead),
        "Reconcile": single(upkeep.Reconcile, "reconciliation", custodian.reconciler.reconcile),
        # Registries
        "DefineEntity": plain(ledger.DefineEntity, definitions.entity),
        "ListEntities": paged(ledger.ListEntities, "entities", entities.page, graph),
        "DefinePredicate": plain(ledger.DefinePredicate, definitions.predicate),
        "RejectPredicate": plain(ledger.RejectPredicate, definitions.reject_predicate),
        "DefineAgent": plain(ledger.DefineAgent, definitions.agent),
        "ListAgents": single(Request, "agents", definitions.agents, graph),
        "Configure": plain(ledger.Configure, definitions.configure),
        # The audit
        "ListErasures": paged(upkeep.ListRecords, "erasures", custodian.eraser.page),
        "ListRecalls": paged(upkeep.ListRecalls, "recalls", recall_log.page, graph),
        "ListCheckpoints": paged(upkeep.ListCheckpoints, "checkpoints", chain.page, graph),
        "VerifyCheckpoint": single(upkeep.VerifyCheckpoint, "verification", parts.auditor.verifier.one),
        "VerifyChain": single(upkeep.VerifyChain, "report", parts.auditor.verifier.chain),
        "AnchorCheckpoint": single(upkeep.AnchorCheckpoint, "checkpoint", parts.anchoring.now),
        "Check": single(Request, "audits", parts.auditor.check),
        "Feed": single(upkeep.Feed, "news", feed.poll, graph),
        "Watch": Route(upkeep.Feed, watch),
        "GetStats": single(requests.Read, "stats", statistics.stats, graph, parts.features),
        "GetSnapshot": single(requests.Read, "summary", statistics.summary, graph, warmth),
        # Assertions
        "AssertAt": single(requests.AssertAt, "written", assertions.assert_at, claims),
        "Promote": plain(stage.Promote, promotion.promote),
        "Falsify": plain(stage.Falsify, retraction.falsify),
        "Resolve": single(requests.Resolve, "resolution", tree.resolve, graph),
        "ResolveTree": paged(stage.ResolveTree, "resolutions", tree.page, graph),
        "ListPayloads": single(stage.ListPayloads, "payloads", payloads.check, graph),
        # Argument
        "GetConflict": single(requests.Get, "conflict", lookups.conflict, graph),
        "Dispute": plain(stage.Dispute, disputes.dispute),
        "ResolveConflict": single(stage.ResolveConflict, "written", resolutions.resolve, claims),
        "CreateVariants": plain(stage.CreateVariants, variants.create),
        "AddEvidence": plain(stage.AddEvidence, variants.add_evidence),
        "ResolveVariants": single(stage.ResolveVariants, "written", variants.resolve, claims),
        "Decide": single(stage.Decide, "written", decisions.decide, claims),
        # Reports
        "GetOverview": single(requests.Read, "overview", reports.overview, graph),
        "GetRedTeam": single(requests.Read, "report", reports.red_team, graph),
        "GetTrust": single(stage.GetTrust, "trust", reports.trust_in, graph),
        "GetImpact": single(stage.GetImpact, "impact", reports.impact, graph),
        "ListEvents": paged(stage.ListEvents, "events", history.page, graph),
        "Diff": paged(stage.Diff, "differences", differences.page, graph),
        # For a person's review
        "GetPicture": single(review.GetPicture, "picture", pictures.picture, graph),
        "GetHistory": single(review.GetHistory, "history", chronicle.history, graph),
        "ListHoldings": paged(review.ListHoldings, "holdings", holdings.page, graph),
        "GetDocket": single(review.GetDocket, "docket", holdings.docket, graph),
        "Reopen": plain(review.Reopen, partial(reopening.reopen, claims)),
        # Inquiry
        "Inquire": running(inquiry.Inquire, parts.runs.inquire),
        "Learn": running(inquiry.Learn, parts.runs.learn),
        "Generations": running(inquiry.Generations, parts.runs.generations),
        "Optimize": running(inquiry.Optimize, parts.runs.optimize),
        "Resume": running(inquiry.Resume, parts.runs.resume),
        "GetRun": single(inquiry.Named, "run", parts.runs.get),
        "ListRuns": paged(inquiry.ListRuns, "runs", parts.runs.page),
        "GetCircuit": single(inquiry.GetCircuit, "circuit", parts.runs.circuit),
        "RollBackCircuit": single(inquiry.RollBackCircuit, "circuit", parts.runs.roll_back),
        # Whole projects
        "CreateProject": plain(stage.CreateProject, tuning.create_project),
        "Tune": plain(stage.Tune, tuning.tune),
        "Probe": plain(stage.Probe, tuning.probe),
        "ExportUsd": single(requests.Read, "usd", parts.composition.export),
        "CheckUsd": single(requests.Read, "consistency", parts.composition.check),
        "ExportProject": single(stage.ExportProject, "document", exports.export, graph),
        "ImportProject": single(
            stage.ImportProject, "imported", imports.import_project, graph, parts.indexer
        ),
        "Settle": Route(Request, lambda c, _: {"revision": custodian.settle(c)}),
        "ListProjects": Route(Request, lambda c, _: {"projects": parts.registry.projects()}),
        "ListPredicates": Route(Request, lambda c, _: {"predicates": parts.registry.predicates(c.project)}),
        # The whole service
        "CreateToken": single(admin.CreateToken, "token", parts.tokens.create),
        "ListTokens": single(Request, "tokens", parts.tokens.all),
        "RevokeToken": single(admin.RevokeToken, "token", parts.tokens.revoke),
        "Backup": Route(Request, lambda c, _: ({"piece": piece} for piece in parts.backups.pieces(c))),
        "Restore": single(admin.Restore, "restored", parts.backups.restore),
        "GetHealth": Route(Request, lambda c, _: {"condition": parts.doctor.condition()}),
    }


def _page(name: str, page: Page[Any]) -> Reply:
    return {name: page.rows, "revision": page.revision, "next_page_token": page.next_page_token or None}
