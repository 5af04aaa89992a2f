"""Small changes to the live generation, made in one transaction."""
