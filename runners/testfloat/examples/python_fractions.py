"""A conform subject: exact arithmetic on Python's fractions, rounded once, in any of the modes."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

INEXACT, UNDERFLOW, OVERFLOW = 0x01, 0x02, 0x04

Signed = tuple[bool, Fraction]  # Whether it is negative, and its magnitude: a zero has a sign too.

# Each operation, as the terms whose sum it is.
TERMS: dict[str, Callable[..., list[Signed]]] = {
    "add": lambda a, b: [a, b],
    "sub": lambda a, b: [a, (not b[0], b[1])],
    "mul": lambda a, b: [(a[0] != b[0], a[1] * b[1])],
    "div": lambda a, b: [(a[0] != b[0], a[1] / b[1])],
    "mulAdd": lambda a, b, c: [(a[0] != b[0], a[1] * b[1]), c],
}


def to_integer(value: Fraction, negative: bool, rounding: str) -> int:
    whole, rest = divmod(value, 1)
    if not rest:
        return whole
    return {
        "rnear_even": round(value),
        "rnear_maxMag": whole + (2 * rest >= 1),
        "rminMag": whole,
        "rmin": whole + negative,
        "rmax": whole + (not negative),
        "rodd": whole | 1,
    }[rounding]


@dataclass
class Format:
    width: int
    places: int  # The bits of the fraction.
    least: int  # The exponent of the least normal number.

    @property
    def infinity(self) -> int:
        return (1 << self.width - 1) - (1 << self.places)

    def decode(self, bits: int) -> Signed:
        sign, bits = divmod(bits, 1 << self.width - 1)
        if bits >= self.infinity:
            raise OverflowError
        binade = max((bits >> self.places) - 1, 0)
        unit = Fraction(2) ** (self.least + binade - self.places)
        return bool(sign), (bits - (binade << self.places)) * unit

    def encode(self, value: Fraction, negative: bool, modes: dict[str, str]) -> tuple[int, int]:
        """The bits and the flags of a magnitude that is not zero."""
        exponent = value.numerator.bit_length() - value.denominator.bit_length()
        exponent -= value < Fraction(2) ** exponent
        binade, rounding = max(exponent - self.least, 0), modes["rounding"]
        units = value / Fraction(2) ** (self.least + binade - self.places)
        bits = (binade << self.places) + to_integer(units, negative, rounding)
        if bits >= self.infinity:
            stops_short = rounding in ("rminMag", "rodd", "rmax" if negative else "rmin")
            return self.infinity - stops_short, OVERFLOW | INEXACT
        tiny = exponent < self.least
        if tiny and modes["tininess"] == "after":  # As if there were one more binade below.
            tiny = to_integer(2 * units, negative, rounding) < 2 << self.places
        return bits, 0 if units.denominator == 1 else INEXACT | UNDERFLOW * tiny


FORMATS = {
    "f16": Format(16, 10, -14),
    "f32": Format(32, 23, -126),
    "f64": Format(64, 52, -1022),
    "f128": Format(128, 112, -16382),
}


def answer(function: str, context: str, *operands: str) -> list[str]:
    name, _, operation = function.partition("_")
    if name not in FORMATS or operation not in TERMS:
        return ["unsupported", "the adapter lacks the function"]
    form, modes = FORMATS[name], dict(pair.split("=") for pair in context.split())
    try:
        terms = TERMS[operation](*(form.decode(int(operand, 16)) for operand in operands))
    except (OverflowError, ZeroDivisionError):
        return ["unsupported", "no fraction is an infinity or a NaN"]
    if total := sum((-size if sign else size for sign, size in terms), Fraction()):
        negative = total < 0
        bits, flags = form.encode(abs(total), negative, modes)
    else:
        negative = (any if modes["rounding"] == "rmin" else all)(sign for sign, _ in terms)
        bits, flags = 0, 0
    return ["ok", f"{flags:02X}", f"{negative << form.width - 1 | bits:X}"]


def main() -> None:
    sys.stdin.readline()  # "conform", the protocol's version and "testfloat".
    print("ready", "Python fractions", sep="\t", flush=True)
    for line in sys.stdin:
        number, *request = line.removesuffix("\n").split("\t")
        print(number, *answer(*request), sep="\t", flush=True)


if __name__ == "__main__":
    main()
