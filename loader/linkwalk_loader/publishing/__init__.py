"""Writes to Neo4j: generations and updates."""
