"""Graphiti with nothing extracted: a turn is an edge from its speaker to its session."""

import asyncio
import os

from graphiti_core import Graphiti
from graphiti_core.cross_encoder.client import CrossEncoderClient
from graphiti_core.edges import EntityEdge
from graphiti_core.embedder.client import EmbedderClient
from graphiti_core.llm_client.client import LLMClient
from graphiti_core.nodes import EntityNode
from graphiti_core.utils.bulk_utils import add_nodes_and_edges_bulk
from graphiti_core.utils.datetime_utils import utc_now
from sentence_transformers import SentenceTransformer
from serving import Worker, dated, said_at, serve


class Embedder(EmbedderClient):
    def __init__(self, name):
        self._model = SentenceTransformer(name)

    async def create(self, input_data):
        return (await self.create_batch([input_data] if isinstance(input_data, str) else input_data))[0]

    async def create_batch(self, input_data_list):
        return self._model.encode(input_data_list, show_progress_bar=False).tolist()


# Without these two, Graphiti would build clients for OpenAI. Its default search calls neither.
class NoLLM(LLMClient):
    async def _generate_response(self, *arguments, **options):
        raise NotImplementedError


class NoCrossEncoder(CrossEncoderClient):
    async def rank(self, query, passages):
        raise NotImplementedError


class Graph(Worker):
    def __init__(self, resources, embedder, uri, user, password):
        os.environ["GRAPHITI_TELEMETRY_ENABLED"] = "false"
        self._run, self._keys = resources.enter_context(asyncio.Runner()).run, {}
        clients = {
            "llm_client": NoLLM(None),
            "embedder": Embedder(embedder),
            "cross_encoder": NoCrossEncoder(),
        }
        self._graphiti = Graphiti(uri, user, password, **clients)
        resources.callback(lambda: self._run(self._graphiti.close()))
        self._run(self._graphiti.build_indices_and_constraints())
        self._run(self._graphiti.driver.execute_query("CALL db.awaitIndexes()"))

    def prepare(self):
        """Neo4j as Doxa sets it up would keep the plans that it made for a smaller graph."""
        self._run(self._graphiti.driver.execute_query("CALL db.prepareForReplanning()"))

    def store(self, space, turns):
        names = dict.fromkeys(name for turn in turns for name in (turn["speaker"], _session(turn)))
        nodes = {name: EntityNode(name=name, group_id=space) for name in names}
        edges = [
            EntityEdge(
                source_node_uuid=nodes[turn["speaker"]].uuid,
                target_node_uuid=nodes[_session(turn)].uuid,
                name="SAID",
                fact=dated(turn),
                group_id=space,
                created_at=utc_now(),
                valid_at=said_at(turn),
            )
            for turn in turns
        ]
        self._keys |= {edge.uuid: turn["key"] for edge, turn in zip(edges, turns, strict=True)}
        self._run(self._save(list(nodes.values()), edges))

    def search(self, space, question):
        edges = self._run(self._graphiti.search(question, group_ids=[space], num_results=10))
        return [self._keys[edge.uuid] for edge in edges]

    async def _save(self, nodes, edges):
        # Embedded here in batches: the bulk call would take them one at a time.
        embedder = self._graphiti.embedder
        for node, vector in zip(nodes, await embedder.create_batch([n.name for n in nodes]), strict=True):
            node.name_embedding = vector
        for edge, vector in zip(edges, await embedder.create_batch([e.fact for e in edges]), strict=True):
            edge.fact_embedding = vector
        await add_nodes_and_edges_bulk(self._graphiti.driver, [], [], nodes, edges, embedder)


def _session(turn):
    return f"Session {turn['session']}"


if __name__ == "__main__":
    serve(Graph)
