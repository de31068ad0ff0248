"""What all games share: seats, turns, the pot, side bets and the clock. It knows no game by name."""
