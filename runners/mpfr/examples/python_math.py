"""A conform subject: Python's math module. It has no flags, so run it with --flags none."""

import math
import platform
import sys
from collections.abc import Callable

NAMES = """acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp2 expm1 gamma hypot
           lgamma log log10 log1p log2 pow sin sinh sqrt tan tanh"""
FUNCTIONS: dict[str, Callable[..., float]] = {name: getattr(math, name) for name in NAMES.split()}
FUNCTIONS["ln"] = math.log


def answer(operation: str, context: str, operands: list[str]) -> str:
    settings = dict(pair.split("=") for pair in context.split())
    if operation not in FUNCTIONS:
        return f"unsupported\tmath has no {operation}"
    if settings["rounding"] != "n" or settings["precision"] != "53":
        return "unsupported\tmath only rounds to the nearest double"
    try:
        result = FUNCTIONS[operation](*map(float.fromhex, operands))
    except (ArithmeticError, ValueError):
        return "unsupported\tmath raises an exception in place of a NaN or an infinity"
    return f"ok\t\t{result.hex()}"


def main() -> None:
    sys.stdin.readline()  # "conform", the protocol's version and "mpfr".
    # With this feature, only rows whose operands and result are doubles are sent.
    print(f"ready\tPython {platform.python_version()} math\tbinary64", flush=True)
    for line in sys.stdin:
        number, operation, context, *operands = line.rstrip("\n").split("\t")
        print(number, answer(operation, context, operands), sep="\t", flush=True)


if __name__ == "__main__":
    main()
