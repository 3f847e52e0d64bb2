"""Which kernel plays a game. The CPU and the GPU both ask here."""

from enum import Enum, auto

from beggar.game.rules import Rules
from beggar.kernels.vector import any_players, two_players


class Kernel(Enum):
    """These are the kernels that play forwards, the fastest first."""

    TWO_PLAYERS = auto()
    ANY_PLAYERS = auto()
    GENERAL = auto()


def fastest_kernel(rules: Rules, players: int) -> Kernel:
    """Give the fastest kernel that takes these rules and this many players."""
    if two_players.LIMITS.allow(rules, players):
        return Kernel.TWO_PLAYERS
    if any_players.LIMITS.allow(rules, players):
        return Kernel.ANY_PLAYERS
    return Kernel.GENERAL


def hands_over(rules: Rules) -> bool:
    """Tell whether the two-player kernel finishes a larger table's games once two are left."""
    return fastest_kernel(rules, 2) is Kernel.TWO_PLAYERS
