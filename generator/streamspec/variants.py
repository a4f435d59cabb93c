"""Tagged unions whose variants are reached through the union's name, as in `StreamEvent.Delta`."""


class Variants:
    """Derive a union from this, and each class derived from the union becomes its attribute.

    A type checker cannot see that happen, so the union repeats the names as aliases under
    `TYPE_CHECKING`.
    """

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        for union in cls.__bases__:
            if Variants in union.__bases__ and cls.__module__ == union.__module__:
                setattr(union, cls.__name__, cls)


def not_a_variant(union: type[Variants], stranger: object) -> TypeError:
    """Names the stranger's module too, since several unions have a `Usage` or an `Error`."""
    kind = type(stranger)
    return TypeError(f"expected a {union.__name__}, not {kind.__module__}.{kind.__qualname__}")
