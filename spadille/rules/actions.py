"""The open moves under their former path. Import them from `spadille.rules` instead."""

from spadille.rules import actions

__all__ = ["actions"]
