"""Finds the spans of a text that may be mentions, and describes them for the network of detection."""
