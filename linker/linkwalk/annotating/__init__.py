"""Work in the user's own graph: writing mentions and merges into it, and retrieving from it."""
