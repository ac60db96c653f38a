"""A subject for itl that knows every operation, because it looks its answers up.

usage: itl_recorded.py TABLE

TABLE is JSON: from an operation and its operands, as `key` joins them, to flags and results.
"""

import json
import re
import sys
from pathlib import Path


def key(words):
    """The same for any two spellings of the same doubles in hex."""
    hex_float = r"-?0x[0-9a-f.]+p[-+]\d+"
    return re.sub(hex_float, lambda match: float.fromhex(match[0]).hex(), " ".join(words))


if __name__ == "__main__":
    table = json.loads(Path(sys.argv[1]).read_text())
    sys.stdin.readline()
    print("ready\trecorded\tdecorations signals binary32", flush=True)
    for line in sys.stdin:
        number, operation, _, *operands = line.rstrip("\n").split("\t")
        print(number, "ok", *table[key([operation, *operands])], sep="\t", flush=True)
