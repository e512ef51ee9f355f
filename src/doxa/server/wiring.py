"""Puts the stores, the models and the use cases together."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial

import tenacity

from doxa.anchor import load_anchor
from doxa.custodian.worker import Custodian
from doxa.inquiry.runs import Runs
from doxa.language.embedder import load_embedder
from doxa.language.extractor import load_extractor
from doxa.language.judge import load_judge
from doxa.language.llm import load_llm
from doxa.language.phrasing import LlmExtractor, Phraser
from doxa.language.reranker import load_reranker
from doxa.model import time
from doxa.model.enums import Duty
from doxa.model.errors import Unavailable
from doxa.model.time import Clock
from doxa.services import afterthoughts, commitments, conclusions, extraction, proposals
from doxa.services.anchoring import Anchoring
from doxa.services.auditing import Auditor
from doxa.services.backups import Backups
from doxa.services.beliefs import Beliefs
from doxa.services.chain import Verifier
from doxa.services.claims import Claims
from doxa.services.composition import Composition
from doxa.services.control import Control
from doxa.services.doctor import Doctor
from doxa.services.erasure import Eraser
from doxa.services.filing import Filing
from doxa.services.finder import LAYOUT, Finder
from doxa.services.indexer import Indexer
from doxa.services.recall import Recaller
from doxa.services.reconciliation import Reconciler
from doxa.services.scout import Scout
from doxa.services.thorough import Thorough
from doxa.services.tokens import Tokens
from doxa.services.transitions import Transitions, Work
from doxa.services.warmth import Warmth
from doxa.services.writer import Writer
from doxa.settings import Settings
from doxa.store.database import Database
from doxa.store.graph import Graph
from doxa.store.index import open_index
from doxa.store.registry import Registry

NEO4J_PATIENCE = 120  # seconds; the embedded one starts beside the service


@dataclass(frozen=True)
class Parts:
    graph: Graph
    registry: Registry
    indexer: Indexer
    writer: Writer
    claims: Claims
    recaller: Recaller
    composition: Composition
    custodian: Custodian
    control: Control
    anchoring: Anchoring
    auditor: Auditor
    tokens: Tokens
    backups: Backups
    doctor: Doctor
    runs: Runs
    features: list[str]


@contextmanager
def assemble(settings: Settings, clock: Clock = time.now) -> Iterator[Parts]:
    with ExitStack() as stack:
        llm, anchor = load_llm(settings), load_anchor(settings)
        database = stack.enter_context(closing(Database(settings)))
        embedder, judge = load_embedder(settings), load_judge(settings)
        extractor, thorough = load_extractor(), Thorough(load_reranker(settings), embedder)
        extractor, phraser = (
            (LlmExtractor(llm, extractor), Phraser(llm))
            if llm and settings.llm_background
            else (extractor, None)
        )
        graph, registry = Graph(database, clock), Registry(database)
        tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(Unavailable),
            stop=tenacity.stop_after_delay(NEO4J_PATIENCE),
            wait=tenacity.wait_fixed(0.1),
            reraise=True,
        )(graph.ping)
        store = registry.migrate()
        stopping = threading.Event()
        warming = threading.Thread(target=database.warm_up, args=(stopping,), name="warm-up")
        warming.start()
        stack.callback(warming.join)
        stack.callback(stopping.set)

        index = open_index(
            settings, model=embedder.name, dimensions=embedder.dimensions, layout=LAYOUT, store=store
        )
        stack.callback(index.close)
        finder = Finder(index, embedder)
        indexer = Indexer(graph, index, finder, shared=settings.qdrant_url is not None)
        for project in registry.projects():
            indexer.resume(project.name)
        writer = Writer(graph, indexer)
        claims = Claims(Scout(graph, indexer, index, embedder, judge), writer)
        composition, warmth = Composition(graph, settings.projects_dir), Warmth(graph)
        recaller = Recaller(graph, indexer, finder, embedder, thorough, warmth)
        eraser, anchoring = Eraser(claims, recaller, composition), Anchoring(graph, writer, anchor)
        review, reflect = Beliefs(claims, extractor, phraser).review, partial(commitments.reflect, writer)
        work: dict[Duty, Work] = {
            Duty.ERASE: eraser.resume,
            Duty.EXTRACT: partial(extraction.extract, extractor, claims),
            Duty.CONSENSUS: partial(conclusions.agree, claims),
            Duty.TRACE: partial(conclusions.end_sessions, claims),
            Duty.REJUDGE: partial(afterthoughts.rejudge, claims),
            Duty.REGISTER: Filing(extractor, claims).register,
            Duty.LINK: partial(afterthoughts.link, claims),
            Duty.REVISE: review,
            Duty.SYNTHESIZE: review,
            Duty.PROPOSE: review,
            Duty.EXPIRE: partial(proposals.expire, writer),
            Duty.REFLECT: reflect,
            Duty.SELF_MODEL: reflect,
            Duty.ANCHOR: anchoring.queued,
        }
        transitions = Transitions(graph, writer, work)
        reconciler = Reconciler(graph, writer, transitions, recaller, phraser)
        custodian = Custodian(
            graph, indexer, index, writer, transitions, composition, warmth, reconciler, eraser
        )
        custodian.start()
        stack.callback(custodian.stop)
        auditor = Auditor(graph, registry, indexer, index, Verifier(graph, anchor))
        features = ["embedder", "judge", *["llm"] * bool(llm), *["anchor"] * bool(anchor)]
        control = Control(graph, writer, transitions)
        yield Parts(
            graph,
            registry,
            indexer,
            writer,
            claims,
            recaller,
            composition,
            custodian,
            control,
            anchoring,
            auditor,
            Tokens(registry, clock),
            Backups(database, indexer, settings.home),
            Doctor(graph, indexer, index),
            Runs(claims, settings),
            features,
        )
