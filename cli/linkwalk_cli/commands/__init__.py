"""The subcommands of `linkwalk`: each parses, calls the library and prints."""
