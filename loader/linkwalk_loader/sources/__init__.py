"""Source files in, staged facts out."""
