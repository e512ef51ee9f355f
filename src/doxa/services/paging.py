"""Every page of one listing is read at the revision of its first."""

from doxa.model.caller import Caller
from doxa.model.errors import InvalidArgument
from doxa.model.gates import whole_number
from doxa.model.requests import AsOf, Paged
from doxa.model.time import from_micros, to_micros
from doxa.store.graph import Graph
from doxa.store.records import BAD_TOKEN


class Pager:
    def __init__(self, graph: Graph, caller: Caller, request: Paged) -> None:
        self.size, self.after = request.page_size, ""
        if request.page_token is None:
            self.snapshot = graph.snapshot(caller.project, request.view.as_of)
            return
        try:
            revision, micros, self.after = request.page_token.split(".")
            as_of, moment = AsOf(revision=int(revision, 16)), from_micros(int(micros, 16))
        except (ValueError, OverflowError):
            raise InvalidArgument(BAD_TOKEN) from None
        self.snapshot = graph.snapshot(caller.project, as_of)
        self.snapshot.moment = moment

    @property
    def seq(self) -> int:
        """How far a listing in order of `seq` has got."""
        return whole_number(self.after or "0", BAD_TOKEN)

    def token(self, after: int | str) -> str:
        return f"{self.snapshot.revision:x}.{to_micros(self.snapshot.moment):x}.{after}"
