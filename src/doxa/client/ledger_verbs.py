"""The verbs on beliefs, reasoning and the registries. Each checks its arguments and describes a call."""

from collections.abc import Mapping, Sequence
from typing import Any

from doxa.client.calls import Call, Pages
from doxa.client.describe import AsOf, Scopes, Words, many, pages, reading, write
from doxa.model import ledger_requests as ledger
from doxa.model import requests
from doxa.model.gates import Request, parse
from doxa.model.results import Agent, Entity, Link, Written
from doxa.model.scope import Scope


def commit(
    text: str | None = None,
    *,
    kind: str | None = None,
    subject: str | None = None,
    predicate: str | None = None,
    object: str | None = None,
    negated: bool = False,
    exclusive: bool | None = None,
    confidence: float | None = None,
    tier: str | None = None,
    about: Words = (),
    evidence: Words = (),
    depends_on: Words = (),
    replaces: str | None = None,
    tags: Words = (),
    summary: str | None = None,
    importance: float | None = None,
    metadata: Mapping[str, Any] | None = None,
    anchor: bool = False,
    scope: Scope | None = None,
    key: str | None = None,
) -> Call[Written]:
    """Declare a stance, a procedure or part of the self-model, as this client's agent."""
    return write("Commit", parse(ledger.Commit, locals()))


def link(
    source: str,
    target: str,
    kind: str,
    *,
    strength: float | None = None,
    scope: Scope | None = None,
    key: str | None = None,
) -> Call[Written]:
    """Link two items: supports, contradicts, follows, elaborates, causes, prevents, relates or supersedes."""
    return write("Connect", parse(ledger.Connect, locals()))


def links(
    id: str,
    *,
    session: str | None = None,
    scope: Scopes | None = None,
    include_narrower: bool = False,
    as_of: AsOf | None = None,
) -> Call[list[Link]]:
    """The edges between an item and others, in both directions."""
    return many("ListLinks", reading(requests.Get, locals()), "links", Link)


def supersede(
    newer: str,
    older: str,
    *,
    reason: str | None = None,
    scope: Scope | None = None,
    key: str | None = None,
    dry_run: bool = False,
) -> Call[Written]:
    """Let one claim or belief replace another."""
    return write("Supersede", parse(ledger.Supersede, locals()))


def reinstate(
    id: str,
    *,
    reason: str | None = None,
    scope: Scope | None = None,
    key: str | None = None,
    dry_run: bool = False,
) -> Call[Written]:
    """Undo a retraction or a supersession. What rested on the item recovers."""
    return write("Reinstate", parse(ledger.Reinstate, locals()))


def quarantine(
    id: str,
    *,
    reason: str | None = None,
    scope: Scope | None = None,
    key: str | None = None,
    dry_run: bool = False,
) -> Call[Written]:
    """Set a claim or a belief aside, so that it counts for nothing."""
    return write("Quarantine", parse(ledger.Quarantine, locals()))


def release(
    id: str,
    *,
    reason: str | None = None,
    scope: Scope | None = None,
    key: str | None = None,
    dry_run: bool = False,
) -> Call[Written]:
    """Take an item out of quarantine. To reject it instead, retract it."""
    return write("Release", parse(ledger.Release, locals()))


def accept(
    id: str,
    *,
    reason: str | None = None,
    scope: Scope | None = None,
    key: str | None = None,
    dry_run: bool = False,
) -> Call[Written]:
    """Make a proposed belief a belief."""
    return write("Accept", parse(ledger.Accept, locals()))


def reject(
    id: str,
    *,
    reason: str | None = None,
    scope: Scope | None = None,
    key: str | None = None,
    dry_run: bool = False,
) -> Call[Written]:
    """Turn a proposed belief down."""
    return write("Reject", parse(ledger.Reject, locals()))


def reason(
    text: str | None = None,
    *,
    session: str | None = None,
    query: str | None = None,
    steps: Sequence[str | Mapping[str, Any]] = (),
    subject: str | None = None,
    predicate: str | None = None,
    object: str | None = None,
    negated: bool = False,
    confidence: float | None = None,
    model: str | None = None,
    to_claim: bool = False,
    scope: Scope | None = None,
    key: str | None = None,
) -> Call[Written]:
    """Store a reasoning chain, by its conclusion. It needs a session, outside which nobody can read it."""
    return write("Reason", parse(ledger.Reason, locals()))


def hypothesize(
    text: str,
    *,
    session: str | None = None,
    id: str | None = None,
    confidence: float | None = None,
    evidence: Words = (),
    scope: Scope | None = None,
    key: str | None = None,
) -> Call[Written]:
    """Store a guess in a session or, with its id, reword one."""
    return write("Hypothesize", parse(ledger.Hypothesize, locals()))


def crystallize(
    id: str,
    *,
    session: str | None = None,
    kind: str | None = None,
    confidence: float | None = None,
    about: Words = (),
    scope: Scope | None = None,
    key: str | None = None,
) -> Call[Written]:
    """Firm a hypothesis up into a commitment."""
    return write("Crystallize", parse(ledger.Crystallize, locals()))


def define_entity(
    name: str,
    *,
    aliases: Words = (),
    entity_type: str | None = None,
    scope: Scope | None = None,
    key: str | None = None,
) -> Call[Written]:
    """Give an entity a type and other names. Claims that use those are compared again."""
    return write("DefineEntity", parse(ledger.DefineEntity, locals()))


def entities(
    *,
    name: str | None = None,
    scope: Scopes | None = None,
    include_narrower: bool = False,
    page_size: int | None = None,
) -> Pages[Entity]:
    """The entities that claims mention, or that were defined."""
    return pages("ListEntities", reading(ledger.ListEntities, locals()), "entities", Entity)


def define_predicate(
    name: str,
    *,
    cardinality: str | None = None,
    aliases: Words = (),
    description: str | None = None,
    object_type: str | None = None,
    key: str | None = None,
) -> Call[Written]:
    """Register a predicate, or approve a pending one. Claims that waited for it go ahead."""
    return write("DefinePredicate", parse(ledger.DefinePredicate, locals()))


def reject_predicate(
    name: str,
    *,
    key: str | None = None,
) -> Call[Written]:
    """Refuse a pending predicate. The claims that waited for it are retracted."""
    return write("RejectPredicate", parse(ledger.RejectPredicate, locals()))


def define_agent(
    name: str,
    *,
    parent: str | None = None,
    tier: str | None = None,
    key: str | None = None,
) -> Call[Written]:
    """Give an agent a parent, for counting independent agents, or a tier."""
    return write("DefineAgent", parse(ledger.DefineAgent, locals()))


def agents() -> Call[list[Agent]]:
    """The agents that have declared something, or were defined."""
    return many("ListAgents", Request(), "agents", Agent)


def configure(
    *,
    strict_predicates: bool | None = None,
    strict_promotion: bool | None = None,
    retention: bool | None = None,
    log_recalls: bool | None = None,
    paused: bool | None = None,
    required_scope: Words | None = None,
    checkpoint_mode: str | None = None,
    key: str | None = None,
) -> Call[Written]:
    """Change the project's settings. `overview` shows them."""
    return write("Configure", parse(ledger.Configure, locals()))
