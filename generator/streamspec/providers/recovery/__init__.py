"""Turns the markup that a server has leaked into a reply's text back into calls and reasoning."""

from streamspec.providers.recovery.reading import Finding, Recovery

__all__ = ["Finding", "Recovery"]
