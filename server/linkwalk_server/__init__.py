"""The `linkwalk` command, and the gRPC and HTTP servers."""
