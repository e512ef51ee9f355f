"""Qdrant Edge: one shard in a folder, searched inside this process and optimised outside it."""
