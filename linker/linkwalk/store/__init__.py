"""Everything that reads Neo4j. Driver records stop here."""
