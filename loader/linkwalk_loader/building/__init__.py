"""From facts to a graph, in SQL that knows no particular source."""
