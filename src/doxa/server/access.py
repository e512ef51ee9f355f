"""What a token may do. A call that is not listed here needs an admin who has every project."""

from typing import Any, TypeVar

from doxa.model.admin import EVERY, Token
from doxa.model.enums import Role
from doxa.model.errors import PermissionDenied
from doxa.model.gates import Request
from doxa.model.requests import Read
from doxa.model.scope import Scope
from doxa.model.stage_requests import Decide

R = TypeVar("R", bound=Request)

# For each role: the calls that stay within a scope, and those that are about a whole project.
_CALLS = {
    Role.READ: (
        "Recall Context Get Why ListItems ListConflicts ListLinks ListEntities ListRecalls Decay Feed Watch "
        "GetSnapshot Resolve ResolveTree ListPayloads GetConflict GetTrust GetImpact ListEvents Diff "
        "ExportUsd CheckUsd ListProjects GetPicture GetHistory ListHoldings GetDocket GetRun ListRuns",
        "GetOverview GetRedTeam GetStats GetBacklog GetHealth ListPasses ListAgents ListPredicates "
        "ListErasures ListCheckpoints VerifyCheckpoint VerifyChain Check ExportProject GetCircuit",
    ),
    Role.WRITE: (
        "Remember RememberMany Ingest Claim ClaimMany Retract Supersede Connect Reason Hypothesize Commit "
        "Crystallize Extract Consensus Trace DefineEntity AssertAt Promote Falsify Dispute CreateVariants "
        "AddEvidence ResolveVariants Decide Reinstate Settle Inquire Learn Generations Resume",
        "CreateProject Probe Tune",
    ),
    Role.REVIEW: (
        "ResolveConflict Accept Reject Quarantine Release Synthesize Revise Propose Reopen",
        "Reconcile RunPass DefinePredicate RejectPredicate Optimize RollBackCircuit",
    ),
    Role.ADMIN: ("Erase", "Expire Configure DefineAgent RetryDead AnchorCheckpoint ImportProject"),
}
ROLES = {name: role for role, groups in _CALLS.items() for group in groups for name in group.split()}
WITHIN_A_SCOPE = frozenset(name for scoped, _ in _CALLS.values() for name in scoped.split())
_PROJECTLESS = ("ListProjects", "GetHealth")


def check(token: Token, method: str, project: str) -> None:
    _need(token, ROLES.get(method, Role.ADMIN))
    if (method not in ROLES or not project) and method not in _PROJECTLESS:
        if EVERY not in token.projects:
            fix = "name one of its projects" if method in ROLES else "use the owner's token"
            raise PermissionDenied(f"This call is about every project, and the token is not; {fix}.")
    elif project and not token.opens(project):
        raise PermissionDenied(f"The token does not open the project {project}; use one that does.")
    if token.scope and method not in WITHIN_A_SCOPE:
        raise PermissionDenied("This call is about all scopes, and the token is bound to one; use another.")


def confined(token: Token, request: R) -> R:
    """The request within the token's scope. A scope that leaves out the token's pairs is given them."""
    if isinstance(request, Decide) and request.conflict_ids:
        _need(token, Role.REVIEW)
    if not token.scope:
        return request
    changes: dict[str, Any] = {}
    if isinstance(request, Read):
        scopes = [_within(token, scope) for scope in request.view.scope or [{}]]
        changes["view"] = request.view.model_copy(update={"scope": scopes})
    elif "scope" in type(request).model_fields:
        changes["scope"] = _within(token, vars(request)["scope"])
    return request.model_copy(update=changes)


def shown(token: Token, reply: dict[str, Any]) -> dict[str, Any]:
    """The reply, less the projects that the token does not open."""
    if "projects" in reply:
        return reply | {"projects": [each for each in reply["projects"] if token.opens(each.name)]}
    return reply


def _need(token: Token, role: Role) -> None:
    if not token.role.includes(role):
        raise PermissionDenied(
            f"This call needs the role {role}, and the token has {token.role}; use another."
        )


def _within(token: Token, scope: Scope) -> dict[str, str]:
    # A read sees every subset of its scope, so a key of the caller's choosing would open what is others'.
    for key, value in scope.items():
        if key not in token.scope:
            raise PermissionDenied(
                f"The token's scope has no key {key}; leave it out, or use a token that has {key}={EVERY}."
            )
        if token.scope[key] not in (value, EVERY):
            raise PermissionDenied(
                "The token is bound to another scope; leave the scope out, or use another token."
            )
    return {key: value for key, value in token.scope.items() if value != EVERY} | dict(scope)
