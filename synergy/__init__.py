"""One UCI chess engine made of eight.

Only the names in ``__all__`` are offered to other programs. They drive Synergy as they drive any engine: over UCI.
"""

__version__ = "1.0.0"

__all__ = ["__version__"]
