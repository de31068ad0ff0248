"""What falls due and when, and the clock that all processes share."""
