"""Section 4.1: from a mention to the entities that it may mean."""
