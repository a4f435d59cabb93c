"""The names that a stream's opening event may give its provider."""

from enum import StrEnum


class ProviderKind(StrEnum):
    """The providers that rai-sdk's clients accept. Each is equal to its JSON string."""

    OpenAI = "openai"
    Anthropic = "anthropic"
    OpenRouter = "openrouter"
    OpenAICompatible = "openai-compatible"
