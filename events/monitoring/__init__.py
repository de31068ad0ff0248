"""The counts behind /metrics."""
