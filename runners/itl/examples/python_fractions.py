"""A conform subject: the tightest doubles around exact arithmetic on bounded intervals."""

import math
import operator
import sys
from collections.abc import Callable
from fractions import Fraction
from itertools import product


def fma(x: Fraction, y: Fraction, z: Fraction) -> Fraction:
    return x * y + z


# Each of these takes its least and its greatest value at bounds of its operands.
OPERATIONS: dict[str, Callable[..., Fraction]] = {
    "pos": operator.pos,
    "neg": operator.neg,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "fma": fma,
    "min": min,
    "max": max,
}
LARGEST = Fraction(sys.float_info.max)


def round_down(x: Fraction) -> float:
    nearest = float(max(-LARGEST, min(x, LARGEST)))
    return math.nextafter(nearest, -math.inf) if nearest > x else nearest


def answer(operation: str, operands: list[str]) -> str:
    if operation not in OPERATIONS:
        return f"unsupported\tthe example has no {operation}"
    if "[empty]" in operands:
        return "ok\t\t[empty]"
    if any("inf" in text for text in operands):
        return "unsupported\ta fraction cannot be infinite"
    intervals = [[Fraction(float.fromhex(x)) for x in text[1:-1].split(",")] for text in operands]
    values = [OPERATIONS[operation](*corner) for corner in product(*intervals)]
    low, high = round_down(min(values)), -round_down(-max(values))
    return f"ok\t\t[{low.hex()},{high.hex()}]"


def main() -> None:
    sys.stdin.readline()  # "conform", the protocol's version and "itl".
    # With no feature declared, only bare intervals of doubles are sent.
    print("ready\tPython fractions", flush=True)
    for line in sys.stdin:
        number, operation, _context, *operands = line.rstrip("\n").split("\t")
        print(number, answer(operation, operands), sep="\t", flush=True)


if __name__ == "__main__":
    main()
