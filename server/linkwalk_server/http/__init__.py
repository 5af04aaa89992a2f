"""The HTTP gateway: JSON, NIF, reconciliation, the page and the probes."""
