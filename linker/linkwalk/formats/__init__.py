"""Documents and answers as files."""
