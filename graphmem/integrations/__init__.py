"""Adapters for agent frameworks. Each takes a `Memory`, or a client of the service."""
