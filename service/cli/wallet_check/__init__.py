"""`spadille check-wallet`: holds a platform's wallet to its contract."""
