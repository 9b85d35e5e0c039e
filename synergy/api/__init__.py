"""The Python API: the council for programs, with blocking calls or with coroutines."""

from synergy.api.councils import AsyncCouncil, Council

__all__ = ["AsyncCouncil", "Council"]
