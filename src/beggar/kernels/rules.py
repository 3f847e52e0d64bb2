"""The rules as kernels take them."""

from typing import NamedTuple

from beggar.game.limits import Limits
from beggar.game.rules import Rules

LIMITS = Limits(house_rules=("pickup", "out", "lead"))
"""The general kernel takes all these games. Each of the others has narrower `LIMITS` of its own."""


class KernelRules(NamedTuple):
    """These are the fields of `Rules` that change the play, in a form that Numba can read."""

    last_card_first: bool
    out_at_once: bool
    payer_leads: bool


def kernel_rules(rules: Rules) -> KernelRules:
    LIMITS.check("compiled code", rules)
    return KernelRules(rules.last_card_first, rules.out_at_once, rules.payer_leads)
