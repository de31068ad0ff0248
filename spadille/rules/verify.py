"""The verifier under its former path. Import these from `spadille.rules` instead."""

from spadille.rules import Unsound, read_event, verify_events, verify_proof

__all__ = ["Unsound", "read_event", "verify_events", "verify_proof"]
