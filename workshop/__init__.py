"""The scripts that make the shipped weights and word counts. docs/development.md says how to run them."""
