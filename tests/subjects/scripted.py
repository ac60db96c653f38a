"""A program that gives the replies it is told to, and writes down the requests.

usage: scripted.py LOG GREETING [REPLY]...

Each reply is used once and the last for ever, with `{n}` for the request's number.
"""

import itertools
import os
import sys
from pathlib import Path

log, greeting, *replies = map(os.fsencode, sys.argv[1:])
with Path(os.fsdecode(log)).open("wb", buffering=0) as requests:
    script = itertools.chain([greeting], replies, itertools.repeat(replies[-1]))
    for request, reply in zip(sys.stdin.buffer, script, strict=False):
        requests.write(request)
        sys.stdout.buffer.write(reply.replace(b"{n}", request.split(b"\t")[0]) + b"\n")
        sys.stdout.flush()
