"""The gRPC client, and what it shares with the server."""
