"""Has the providers' own clients assemble a reply from bytes, with no network."""

import httpx2

PROMPT = [{"role": "user", "content": "x"}]


def _client(make, reads):
    def reply(request):
        return httpx2.Response(
            200, headers={"content-type": "text/event-stream"}, content=iter(reads)
        )

    http = httpx2.Client(transport=httpx2.MockTransport(reply), trust_env=False)
    return make(api_key="unused", base_url="http://mock.invalid", max_retries=0, http_client=http)


def openai_chat(reads):
    from openai import OpenAI

    completions = _client(OpenAI, reads).chat.completions

    def assemble():
        with completions.stream(model="m", messages=PROMPT) as stream:
            return stream.get_final_completion()

    return assemble


def anthropic(reads):
    from anthropic import Anthropic

    messages = _client(Anthropic, reads).messages

    def assemble():
        with messages.stream(model="m", max_tokens=1, messages=PROMPT) as stream:
            return stream.get_final_message()

    return assemble
