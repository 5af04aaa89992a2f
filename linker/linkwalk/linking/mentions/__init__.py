"""Makes the table of mentions, and groups those that mean the same."""
