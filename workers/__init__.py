"""The work that no request waits for: payouts, clocks and webhooks. Internal."""
