"""The private Neo4j: fetched, verified, sized and started without Docker, Maven or root."""
