"""Lets a test call `Out` line by line: each call is one decode step of a real driver."""

from itertools import count

from streamspec import CallFragment, Driver, Finish, Flow, ProviderError


class Steps:
    """A decoder whose frames are functions of the writer."""

    def decode(self, step, out):
        result = step(out)
        return result if isinstance(result, Flow) else Flow.More


def local_ids():
    numbers = count()
    return lambda: f"local{next(numbers)}"


class Stepper:
    def __init__(self, **options):
        self.driver = Driver(Steps(), **{"issue_id": local_ids(), **options})
        self.events = []
        self._read = 0

    def __getattr__(self, method):
        """A refusal is caught within its step, so the reply goes on."""

        def call(*arguments, **keywords):
            results, refusals = [], []

            def step(out):
                try:
                    results.append(getattr(out, method)(*arguments, **keywords))
                except ProviderError as refusal:
                    refusals.append(refusal)

            self.events += self.driver.push(step)
            if refusals:
                raise refusals[0]
            return results[0]

        return call

    def piece(self, index, id=None, name=None, arguments=None):
        self.fragment(index, CallFragment(id, name, arguments))

    def end(self, reason="stop", cut=False, **fields):
        self.events += self.driver.push(
            lambda out: out.end(Finish(reason=reason, **fields), cut=cut)
        )
        return self.driver.result()

    def new_events(self):
        start, self._read = self._read, len(self.events)
        return self.events[start:]


def calls(reply):
    return [(call.id, call.name, call.arguments) for call in reply.tool_calls()]


def texts(reply):
    return [block.text for block in reply.choice]


def natives(reply):
    return [block.native for block in reply.choice]
