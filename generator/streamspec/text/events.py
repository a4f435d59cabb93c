"""What `Parser.push` and `Parser.finish` return. The classes are the scanner's own outputs."""

from streamspec_machines.dsml import Arguments, Call, CallEnd, CallStart, Fault, Text, Thinking

__all__ = ["Arguments", "Call", "CallEnd", "CallStart", "Fault", "Text", "Thinking"]
