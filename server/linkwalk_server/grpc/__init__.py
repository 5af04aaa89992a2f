"""Adapts the service to gRPC."""
