"""Computes data for the scanner of any format, and collects what it delivers.

Each module here answers for one part or family in `spec/`.
"""

from streamspec.text.host.dsml import DsmlHost
from streamspec.text.host.markdown import MarkdownHost


class Host(DsmlHost, MarkdownHost):
    __slots__ = ()
