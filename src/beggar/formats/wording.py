"""Numbers and cards in sentences."""

from beggar.formats.cards import FACES


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def card_name(rank: str) -> str:
    return FACES.get(rank, "ordinary card").lower()


def one_in(chance: float) -> str:
    """To one figure, as in "1 in 3e17"."""
    return f"1 in {1 / chance:.0e}".replace("e+0", "e").replace("e+", "e")
