"""One service, and its gRPC and HTTP adapters."""
