"""Gives a provider's reply back on its own wire, with leaked markup as native calls.

`Assembler` reads a reply into blocks of ours. Here the reply stays the provider's: an event that
needs no change is passed on as the very object, or the very bytes, that came.

    entry       `repair`, which tells streams from whole responses
    streams     wrappers that iterate like the caller's stream
    objects     dicts and an SDK's objects, to frames and back
    bodies      bytes, to frames and back
    wires       which wire a frame belongs to
    chat, anthropic, responses
                a `Repairer` for each wire; the last two share `blocks`
    reader      one reply's `Recovery`, and how that reply ends
    ids         the ids of the calls and items that are added
"""
