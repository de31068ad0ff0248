"""What every request passes through: headers, limits, the log, and errors."""
