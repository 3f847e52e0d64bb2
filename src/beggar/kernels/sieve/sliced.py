"""Small numbers, one for each bit of some `Lanes`, and sums on them in and, or and xor alone.

A plane holds one bit of every game. A number is a list of planes, its lowest bit first.
"""

from collections.abc import Sequence
from functools import reduce
from operator import or_
from typing import TypeAlias

from beggar.kernels.vector.lanes import Lanes

Number: TypeAlias = Sequence[Lanes]


def either(when: Lanes, yes: Number, no: Number) -> list[Lanes]:
    return [when.pick(one, other) for one, other in zip(yes, no, strict=True)]


def any_of(planes: Number) -> Lanes:
    return reduce(or_, planes)


def padded(number: Number, bits: int) -> list[Lanes]:
    return [*number, *[number[0] & 0] * (bits - len(number))]


def subtract(number: Number, less: Number, borrow: Lanes) -> tuple[list[Lanes], Lanes]:
    """Give `number - less - borrow`, and the games in which that is below zero."""
    result = []
    for bit, other in zip(number, padded(less, len(number)), strict=True):
        differ = bit ^ other
        result.append(differ ^ borrow)
        borrow = differ.pick(other, borrow)
    return result, borrow


def plus_one(number: Number) -> list[Lanes]:
    result, carry = [], number[0] | -1
    for bit in number:
        result.append(bit ^ carry)
        carry &= bit
    return result


def in_every_game(value: Lanes, bits: int) -> list[Lanes]:
    """Give all the games of a word the number that the word holds."""
    return [-(value >> bit & 1) for bit in range(bits)]


def count_games(plane: Lanes) -> Lanes:
    """Count the bits that are set in each word."""
    pairs = plane - (plane >> 1 & 0x55555555)
    fours = (pairs & 0x33333333) + (pairs >> 2 & 0x33333333)
    eights = (fours + (fours >> 4)) & 0x0F0F0F0F
    halves = eights + (eights >> 8)
    return (halves + (halves >> 16)) & 63
