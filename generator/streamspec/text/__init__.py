"""Parses a model's text into prose, thinking and tool calls."""
