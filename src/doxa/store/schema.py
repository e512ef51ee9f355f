"""The graph's labels, typed edges, constraints and single-property indexes.

Only the properties that are looked up, or that the registry reads, are declared. A `uid` is the project's
name and then the node's name inside it, so no lookup can reach another project.
"""

from neomodel import (
    ArrayProperty,
    IntegerProperty,
    RelationshipTo,
    StringProperty,
    StructuredNode,
    StructuredRel,
)


class Ranged(StructuredRel):
    """Holds from revision `since` up to, but not at, revision `until`."""

    since = IntegerProperty(required=True)
    until = IntegerProperty(required=True)


class State(StructuredNode):
    """All that can change about an item or a conflict, for one range of revisions."""


class Item(StructuredNode):
    __optional_labels__ = (
        *("Utterance", "Event", "Document", "Passage", "Claim", "Fact"),
        *("Belief", "ProposedBelief", "Pattern", "Commitment", "ReasoningChain", "WorkingHypothesis"),
        *("Assertion", "Decision", "VariantSet", "Retired"),
    )

    uid = StringProperty(unique_index=True, required=True)
    topic = StringProperty(index=True)  # of an unretired claim
    due = IntegerProperty(index=True)  # when a successor that is dated ahead begins
    filed = StringProperty(index=True)  # where a payload, decision, constraint or variant set is
    voice = StringProperty(index=True)  # its source
    content_key = StringProperty(index=True)  # a document's text, in its scope

    states = RelationshipTo("State", "HAS_STATE", model=Ranged)
    derived_from = RelationshipTo("Item", "DERIVED_FROM", model=Ranged)
    supersedes = RelationshipTo("Item", "SUPERSEDES", model=Ranged)
    contradicts = RelationshipTo("Item", "CONTRADICTS", model=Ranged)
    follows = RelationshipTo("Item", "FOLLOWS", model=Ranged)
    depends_on = RelationshipTo("Item", "DEPENDS_ON", model=Ranged)
    cites = RelationshipTo("Item", "CITES", model=Ranged)
    depends_on_paths = RelationshipTo("Path", "DEPENDS_ON", model=Ranged)
    asserted_at = RelationshipTo("Path", "AT", model=Ranged)
    promoted_from = RelationshipTo("Item", "PROMOTED_FROM", model=Ranged)
    synthesized_from = RelationshipTo("Item", "SYNTHESIZED_FROM", model=Ranged)
    observed_in = RelationshipTo("Item", "OBSERVED_IN", model=Ranged)
    derived_from_evidence = RelationshipTo("Item", "DERIVED_FROM_EVIDENCE", model=Ranged)
    crystallized_into = RelationshipTo("Item", "CRYSTALLIZED_INTO", model=Ranged)
    crystallized_from = RelationshipTo("Item", "CRYSTALLIZED_FROM", model=Ranged)
    supports = RelationshipTo("Item", "SUPPORTS", model=Ranged)
    elaborates = RelationshipTo("Item", "ELABORATES", model=Ranged)
    causes = RelationshipTo("Item", "CAUSES", model=Ranged)
    prevents = RelationshipTo("Item", "PREVENTS", model=Ranged)
    relates = RelationshipTo("Item", "RELATES", model=Ranged)
    declared_by = RelationshipTo("Registered", "DECLARED_BY", model=Ranged)
    about = RelationshipTo("Registered", "ABOUT", model=Ranged)
    mentions = RelationshipTo("Registered", "MENTIONS", model=Ranged)
    uses_predicate = RelationshipTo("Registered", "USES_PREDICATE", model=Ranged)
    member_of = RelationshipTo("Registered", "MEMBER_OF", model=Ranged)
    covers = RelationshipTo("Registered", "COVERS", model=Ranged)


class Path(StructuredNode):
    """A topic path as one scope sees it."""

    uid = StringProperty(unique_index=True, required=True)
    topic = StringProperty(index=True)  # the same in every scope

    won_by = RelationshipTo("Item", "WON_BY", model=Ranged)


class Conflict(StructuredNode):
    uid = StringProperty(unique_index=True, required=True)
    topic = StringProperty(index=True)  # its path, if it has one

    states = RelationshipTo("State", "HAS_STATE", model=Ranged)
    sides = RelationshipTo("Item", "SIDE", model=Ranged)


class Change(StructuredNode):
    """One write: the audit log, the record for retries and the index's outbox."""

    uid = StringProperty(unique_index=True, required=True)
    key_digest = StringProperty(unique_index=True)
    hash = StringProperty(index=True)  # of its checkpoint
    about = StringProperty(index=True)  # the uid of its item or conflict, or else of its scope

    checkpoint = RelationshipTo("Checkpoint", "SEALED_BY")


class Checkpoint(StructuredNode):
    """The text that a change's hash is of. Erasure deletes it, and leaves the hash."""


class LogEntry(StructuredNode):
    """An event, or all that one cascade did to the items of one scope."""

    __optional_labels__ = ("CalibrationEvent",)


class Record(StructuredNode):
    """For the audit. It takes no revision."""

    __optional_labels__ = ("Pass", "ErasureEvent", "QueryContext", "Run", "PrincipleSet", "Circuit")

    uid = StringProperty(unique_index=True, required=True)

    retrieved = RelationshipTo("Item", "RETRIEVED")


class Registered(StructuredNode):
    """An identity that items share. It is not versioned. A Predicate has this label too."""

    __optional_labels__ = ("Entity", "Agent", "Cluster")

    uid = StringProperty(unique_index=True, required=True)
    named = StringProperty(index=True)  # an entity's name, in any scope
    project = StringProperty(index=True)


class Setup(StructuredNode):
    """The stage's parameters, kernel and counts, from one revision on."""


class Scope(StructuredNode):
    """Says that a scope is in use, and is narrower than the one that it is `within`."""

    uid = StringProperty(unique_index=True, required=True)
    within = StringProperty(index=True)
    digest = StringProperty(index=True)
    project = StringProperty(index=True)


class Thread(StructuredNode):
    uid = StringProperty(unique_index=True, required=True)
    project = StringProperty(index=True)


class Task(StructuredNode):
    """Background work that is still to do, or has been given up."""

    uid = StringProperty(unique_index=True, required=True)
    ready = IntegerProperty(index=True)


class Predicate(StructuredNode):
    __optional_labels__ = ("Registered",)

    uid = StringProperty(unique_index=True, required=True)
    project = StringProperty(index=True)
    name = StringProperty()
    cardinality = StringProperty()
    status = StringProperty()
    alias_of = StringProperty()
    aliases = ArrayProperty(StringProperty())
    description = StringProperty()
    object_type = StringProperty()


class Project(StructuredNode):
    name = StringProperty(unique_index=True, required=True)
    revision = IntegerProperty()
    at = IntegerProperty()
    chores_at = IntegerProperty(index=True)  # when it is next reconciled


class Token(StructuredNode):
    name = StringProperty(unique_index=True, required=True)
    digest = StringProperty(unique_index=True, required=True)  # of its secret
    json = StringProperty()  # what it may do


class DoxaStore(StructuredNode):
    """The one node that says which store this is, and how far it has been migrated."""

    name = StringProperty(unique_index=True, required=True)
    identity = StringProperty()
    version = IntegerProperty(default=0)


LABELS = (
    DoxaStore,
    Project,
    Item,
    Path,
    Conflict,
    Change,
    Scope,
    Thread,
    Task,
    Predicate,
    Record,
    Registered,
    Token,
)
