"""`linkwalk annotate`: links the texts in the user's graph, and writes MENTIONS to its entities."""
