"""Section 4.2: collective disambiguation. It knows arrays, and nothing of names or Neo4j."""
