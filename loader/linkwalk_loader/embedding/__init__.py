"""Ways to give each entity a vector."""
