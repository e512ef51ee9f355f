"""The closed vocabularies. Each member equals its string."""

from enum import StrEnum
from typing import Self


class _Word(StrEnum):
    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        if not isinstance(value, str):
            return None
        return cls.__members__.get(value.strip().upper().replace("-", "_").replace(":", "_"))


class Layer(_Word):
    MEMORY = "memory"  # fades with age
    KNOWLEDGE = "knowledge"  # stays until it is superseded
    WISDOM = "wisdom"  # changes when its evidence does
    INTELLIGENCE = "intelligence"  # lasts one session
    STAGE = "stage"


class Kind(_Word):
    UTTERANCE = "utterance"
    CLAIM = "claim"
    FACT = "fact"  # a claim that has been promoted; it keeps its id
    ASSERTION = "assertion"
    DECISION = "decision"
    VARIANT_SET = "variant_set"
    DOCUMENT = "document"
    PASSAGE = "passage"
    EVENT = "event"
    BELIEF = "belief"
    PROPOSED_BELIEF = "proposed_belief"
    PATTERN = "pattern"
    COMMITMENT = "commitment"
    REASONING_CHAIN = "reasoning_chain"
    WORKING_HYPOTHESIS = "working_hypothesis"


KINDS = {
    Layer.MEMORY: (Kind.UTTERANCE, Kind.EVENT, Kind.PASSAGE, Kind.DOCUMENT),
    Layer.KNOWLEDGE: (Kind.CLAIM, Kind.FACT),
    Layer.WISDOM: (Kind.BELIEF, Kind.PROPOSED_BELIEF, Kind.PATTERN, Kind.COMMITMENT),
    Layer.INTELLIGENCE: (Kind.REASONING_CHAIN, Kind.WORKING_HYPOTHESIS),
    Layer.STAGE: (Kind.ASSERTION, Kind.DECISION, Kind.VARIANT_SET),
}
LAYERS = {kind: layer for layer, kinds in KINDS.items() for kind in kinds}


class Status(_Word):
    ACTIVE = "active"
    SUPERSEDED = "superseded"
    RETRACTED = "retracted"


class Health(_Word):
    LIVE = "live"
    CHALLENGED = "challenged"
    ORPHANED = "orphaned"
    FALSIFIED = "falsified"
    STALE = "stale"


class Tier(_Word):
    AUTHORITATIVE = "authoritative"
    VALIDATED = "validated"
    COMMUNITY = "community"
    UNKNOWN = "unknown"


class Arc(_Word):
    """How an assertion is known, strongest first (LIVRPS)."""

    LOCAL = "LOCAL"
    INHERITS = "INHERITS"
    VARIANT_SET = "VARIANT_SET"
    REFERENCES = "REFERENCES"
    PAYLOADS = "PAYLOADS"
    SPECIALIZES = "SPECIALIZES"

    @property
    def number(self) -> int:
        return 10 * (list(Arc).index(self) + 1)

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return next((arc for arc in cls if value in (arc.number, str(arc.number))), super()._missing_(value))


class Author(_Word):
    AI = "ai"
    USER = "user"
    SYSTEM = "system"
    EXTERNAL = "external"


class EvidenceType(_Word):
    COMPUTED = "computed"
    OBSERVED = "observed"
    CITED = "cited"
    INFERRED = "inferred"
    UNVERIFIED = "unverified"


class Cardinality(_Word):
    ONE = "one"
    MANY = "many"
    UNKNOWN = "unknown"


class ConflictStatus(_Word):
    ACTIVE = "active"  # open
    OVERRIDE = "override"  # settled in favour of `a`
    DISMISSED = "dismissed"  # a false alarm, or one side is gone
    PROMOTED = "promoted"  # settled in favour of `b`
    SYNTHESIZED = "synthesized"
    DEFERRED = "deferred"  # open
    EXPERIMENT = "experiment"  # open until it has been resolved


class Choice(_Word):
    """What a caller can do with an open conflict. The last three leave it open."""

    ACCEPT = "accept"
    PROMOTE = "promote"
    SYNTHESIZE = "synthesize"
    DISMISS = "dismiss"
    CHALLENGE = "challenge"
    DEFER = "defer"
    PROPOSE_EXPERIMENT = "propose_experiment"


class Detection(_Word):
    STRUCTURAL = "structural"  # two values for one slot or one path
    SEMANTIC = "semantic"  # found by the judge
    CASCADING = "cascading"  # `b` rested on something that changed
    DELEGATED = "delegated"  # raised by a caller


class Outcome(_Word):
    """How a conflict was settled. All but EXCEPTION and QUARANTINE are also the reasons for superseding."""

    EXCEPTION = "exception"
    EVIDENCE_SHIFT = "evidence_shift"
    AUTHOR_UPDATE = "author_update"
    CONTRADICTION = "contradiction"
    EVIDENCE_ERASED = "evidence_erased"
    QUARANTINE = "quarantine"


class LinkKind(_Word):
    DERIVED_FROM = "derived_from"
    DEPENDS_ON = "depends_on"
    SUPERSEDES = "supersedes"
    CITES = "cites"
    SYNTHESIZED_FROM = "synthesized_from"
    PROMOTED_FROM = "promoted_from"
    OBSERVED_IN = "observed_in"
    DERIVED_FROM_EVIDENCE = "derived_from_evidence"
    CRYSTALLIZED_INTO = "crystallized_into"
    CRYSTALLIZED_FROM = "crystallized_from"
    SUPPORTS = "supports"
    CONTRADICTS = "contradicts"
    FOLLOWS = "follows"
    ELABORATES = "elaborates"
    CAUSES = "causes"
    PREVENTS = "prevents"
    RELATES = "relates"


class Effort(_Word):
    FAST = "fast"
    THOROUGH = "thorough"


class Reversibility(_Word):
    """How hard a decision is to undo."""

    TRIVIAL = "trivial"
    MODERATE = "moderate"
    COSTLY = "costly"
    IRREVERSIBLE = "irreversible"
    UNKNOWN = "unknown"


class Posture(_Word):
    """How an agent should carry itself, given the state of the stage."""

    LEARNING = "LEARNING"
    ENGAGED = "ENGAGED"
    RED_TEAMING = "RED_TEAMING"
    AUTHORITATIVE = "AUTHORITATIVE"


class Profile(_Word):
    """A named set of all the parameters."""

    NONE = "none"
    MICRODOSE = "microdose"
    PERCEPTUAL = "perceptual"
    CLASSICAL = "classical"
    MDMA = "mdma"


class ProbeType(_Word):
    """A dimension of the user's kernel."""

    ENTROPY = "entropy"
    PROCESS = "process"
    AUTONOMY = "autonomy"
    ENERGY = "energy"


class EventType(_Word):
    """What happened. A cascade logs ASSERTION_CHALLENGED and the like for every kind of item."""

    ASSERTION_CREATED = "assertion_created"
    ASSERTION_PROMOTED = "assertion_promoted"
    ASSERTION_RETRACTED = "assertion_retracted"
    ASSERTION_FALSIFIED = "assertion_falsified"
    ASSERTION_CHALLENGED = "assertion_challenged"
    ASSERTION_ORPHANED = "assertion_orphaned"
    ASSERTION_RESTORED = "assertion_restored"
    CONFLICT_DETECTED = "conflict_detected"
    CONFLICT_CHALLENGED = "conflict_challenged"
    CONFLICT_DEFERRED = "conflict_deferred"
    CONFLICT_RESOLVED = "conflict_resolved"
    EXPERIMENT_PROPOSED = "experiment_proposed"
    EXPERIMENT_RESOLVED = "experiment_resolved"
    VARIANT_SET_CREATED = "variant_set_created"
    VARIANT_SET_EVIDENCE = "variant_set_evidence"
    VARIANT_SET_RESOLVED = "variant_set_resolved"
    DECISION_RECORDED = "decision_recorded"
    PROJECT_LOADED = "project_loaded"
    PARAMETERS_TUNED = "parameters_tuned"
    KERNEL_PROBED = "kernel_probed"
    RED_TEAM_TRIGGERED = "red_team_triggered"
    BELIEF_STALE = "belief_stale"
    ITEM_RESTORED = "item_restored"
    ITEM_QUARANTINED = "item_quarantined"
    ITEM_RELEASED = "item_released"
    LINK_CREATED = "link_created"
    SETTINGS_CHANGED = "settings_changed"
    MEMORY_ERASED = "memory_erased"
    RECONCILIATION_STARTED = "reconciliation_started"
    RECONCILIATION_COMPLETED = "reconciliation_completed"
    CHECKPOINT_CONFIRMED = "checkpoint_confirmed"
    CHECKPOINT_FAILED = "checkpoint_failed"
    MEMORY_STORED = "memory_stored"  # this and the rest are only in the feed
    MEMORY_RETRACTED = "memory_retracted"
    BELIEF_UPDATED = "belief_updated"
    BELIEF_SUPERSEDED = "belief_superseded"
    CHECKPOINT_CREATED = "checkpoint_created"


class MemoryClass(_Word):
    """What an item is to the agent that keeps it."""

    EPISODIC = "episodic"
    SEMANTIC = "semantic"
    PROCEDURAL = "procedural"
    SELF_MODEL = "self_model"
    BELIEF = "belief"


class CommitmentKind(_Word):
    """What an agent declares."""

    STANCE = "stance"
    PROCEDURE = "procedure"
    SELF_MODEL = "self_model"


class BeliefState(_Word):
    """How a belief stands."""

    ACTIVE = "active"
    SCOPED = "scoped"  # a narrower exception to a broader one
    UNRESOLVED = "unresolved"
    SUPERSEDED = "superseded"  # or retracted
    QUARANTINED = "quarantined"


class BeliefAction(_Word):
    """What a write did to the ledger of beliefs."""

    NONE = "none"
    CREATED_BELIEF = "created_belief"
    REINFORCED_BELIEF = "reinforced_belief"
    PROMOTED_SCOPED_BELIEF = "promoted_scoped_belief"
    SUPERSEDED_BELIEF = "superseded_belief"
    MARKED_UNRESOLVED = "marked_unresolved"
    QUARANTINED = "quarantined"


class ProposalStatus(_Word):
    """What has become of a proposed belief."""

    PENDING = "pending"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    EXPIRED = "expired"


class DecayClass(_Word):
    """How fast a memory fades: over 7, 90, 540 or 1,826 days."""

    EPHEMERAL = "ephemeral"
    STANDARD = "standard"
    DURABLE = "durable"
    PERMANENT = "permanent"


class Ranking(_Word):
    """How recall scores its hits."""

    TUNED = "tuned"
    COMPOSITE = "composite"  # a weighted sum of eight terms
    LAYERED = "layered"  # each layer by its own formula


class ObjectType(_Word):
    """What a predicate takes as its object."""

    ENTITY = "entity"
    TEXT = "text"
    NUMBER = "number"
    DATE = "date"
    DURATION = "duration"
    BOOLEAN = "boolean"


class PredicateStatus(_Word):
    """Whether a predicate may be used. Only a strict project has pending ones."""

    REGISTERED = "registered"
    PENDING = "pending"
    REJECTED = "rejected"


class CheckpointMode(_Word):
    """Which checkpoints are anchored."""

    LOCAL = "local"  # none
    HYBRID = "hybrid"  # those that a caller asks for
    CHECKPOINTED = "checkpointed"  # also every reconciliation
    FULL_AUDIT = "full_audit"  # all


class AnchorStatus(_Word):
    """Whether a checkpoint's hash is on the public chain."""

    LOCAL = "local"
    PENDING = "pending"
    CONFIRMED = "confirmed"
    FAILED = "failed"


class Finding(_Word):
    """What verifying a checkpoint found."""

    MATCH = "match"
    MISMATCH = "mismatch"
    NOT_FOUND = "not_found"
    ANCHOR_UNAVAILABLE = "anchor_unavailable"
    ERASED = "erased"


class PassStatus(_Word):
    """How a run of the Custodian ended."""

    RUNNING = "running"
    COMPLETED = "completed"
    FAILED = "failed"
    CANCELLED = "cancelled"
    BUDGET_EXCEEDED = "budget_exceeded"


class Duty(_Word):
    """The kinds of queued work, in the order in which a pass takes them."""

    ERASE = "erase"  # T9: finish an erasure that was cut short
    EXTRACT = "extract"  # T1
    CONSENSUS = "consensus"  # T5
    TRACE = "trace"  # T6
    REJUDGE = "rejudge"  # compare a claim that was stored while the index was down
    REGISTER = "register"  # file a claim under its entities and clusters
    LINK = "link"  # compare a broad claim with narrower ones
    REVISE = "revise"  # T4
    SYNTHESIZE = "synthesize"  # T3
    PROPOSE = "propose"  # T10
    EXPIRE = "expire"  # end a proposal that nobody has reviewed
    REFLECT = "reflect"  # weigh a commitment again; only a reconciliation does this
    SELF_MODEL = "self_model"  # the same for the self-model
    ANCHOR = "anchor"

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return super()._missing_(_TRANSITIONS.get(str(value).upper(), value))


_TRANSITIONS = {
    "T1": "extract",
    "T3": "synthesize",
    "T4": "revise",
    "T5": "consensus",
    "T6": "trace",
    "T9": "erase",
    "T10": "propose",
}


class Role(_Word):
    """What a token may do. Each includes those before it."""

    READ = "read"
    WRITE = "write"
    REVIEW = "review"
    ADMIN = "admin"

    def includes(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


class Depth(_Word):
    """How far an inquiry goes."""

    QUICK = "quick"
    STANDARD = "standard"
    DEEP = "deep"


class RunStatus(_Word):
    """How a run of inquiry stands. Only COMPLETED is success; the first four can be resumed."""

    RUNNING = "running"
    WAITING = "waiting"  # for the agent's answer
    CANCELLED = "cancelled"
    INTERRUPTED = "interrupted"  # the model could not be reached
    COMPLETED = "completed"
    FAILED = "failed"
    OUT_OF_BUDGET = "out_of_budget"
