"""Has the providers' own clients assemble a reply from bytes, with no network."""

from contextlib import suppress

PROMPT = [{"role": "user", "content": "x"}]
URL = "http://mock.invalid"


class Sdk:
    """One client, which is built once. Each call is a request that `reads` answers."""

    def __init__(self, wire):
        self._reads = []
        self._assemble = getattr(self, f"_{wire}")()

    def __call__(self, reads):
        self._reads = reads
        return self._assemble()

    def _http(self, library):
        def reply(request):
            headers = {"content-type": "text/event-stream"}
            return library.Response(200, headers=headers, content=iter(self._reads))

        return library.Client(transport=library.MockTransport(reply), trust_env=False)

    def _client(self, make):
        import httpx2

        return make(api_key="unused", base_url=URL, max_retries=0, http_client=self._http(httpx2))

    def _openai_chat(self):
        import openai

        completions = self._client(openai.OpenAI).chat.completions
        # It has assembled the reply when it raises one of these.
        by_design = openai.LengthFinishReasonError, openai.ContentFilterFinishReasonError

        def assemble():
            with completions.stream(model="m", messages=PROMPT) as stream, suppress(*by_design):
                stream.get_final_completion()

        return assemble

    def _openai_responses(self):
        from openai import OpenAI

        responses = self._client(OpenAI).responses

        def assemble():
            with responses.stream(model="m", input="x") as stream:
                stream.get_final_response()

        return assemble

    def _anthropic(self):
        from anthropic import Anthropic

        messages = self._client(Anthropic).messages

        def assemble():
            with messages.stream(model="m", max_tokens=1, messages=PROMPT) as stream:
                stream.get_final_message()

        return assemble

    def _gemini(self):
        """It has no accumulator, so its time is only that of making its typed chunks."""
        import httpx
        from google.genai import Client

        options = {"base_url": URL, "httpx_client": self._http(httpx)}
        client = Client(vertexai=False, api_key="unused", http_options=options)
        config = {"automatic_function_calling": {"disable": True}}
        return lambda: [
            *client.models.generate_content_stream(model="m", contents="x", config=config)
        ]
