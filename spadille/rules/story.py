"""The story under its former path. Import it from `spadille.rules` instead."""

from spadille.rules import tell

__all__ = ["tell"]
