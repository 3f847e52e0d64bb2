"""What the page needs to hunt for the longest game: the sieve's shaders, and the games to beat."""

import zlib
from base64 import b64encode
from typing import Any

from beggar.backends import gpu
from beggar.game.goals import Goal
from beggar.game.records import MANNS_REGISTER
from beggar.game.rules import KINGPLAYER, STANDARD, Rules
from beggar.game.standing import records_for
from beggar.kernels.backward.packed_walk import BRANCH, most_beyond_line
from beggar.kernels.sieve import hands
from beggar.kernels.sieve.burst import STEPS
from beggar.kernels.sieve.layout import Layout
from beggar.kernels.sieve.shader import WORKGROUP, shader
from beggar.kernels.sieve.words import FINISHED, ROOM

CHECK = {"series": "check", "games": 2**16, "patience": 27}
"""A device must get this small task right."""
ANSWERS = {STANDARD: 690787268, KINGPLAYER: 4236404066}
"""These are the checksums of its survivors. The tests work them out on the CPU, which to do here
would take a compile."""
_LOWEST_BAR = 1650
"""About one game in 2,048 lasts this many cards, which is where `search longest` sets its bar."""


def hunt_given() -> dict[str, Any]:
    return {
        "sieve": {
            "words": hands.WORDS,
            "pool": hands.POOL,
            "shift": hands.SHIFT,
            "burstsToShift": hands.BURSTS_TO_SHIFT,
            "leaderWords": hands.LEADER_WORDS,
            "room": ROOM,
            "finished": FINISHED,
            "workgroup": WORKGROUP,
            "dispatchSeconds": gpu.DISPATCH_SECONDS,
            "firstBursts": gpu.FIRST_BURSTS,
            "mostBursts": gpu.MOST_BURSTS,
            "mostGrowth": gpu.MOST_GROWTH,
            "checkEvery": gpu.CHECK_EVERY,
            "check": CHECK,
            "branch": BRANCH,
        },
        "hunts": {str(rules): _hunt_under(rules) for rules in ANSWERS},
    }


def _hunt_under(rules: Rules) -> dict[str, Any]:
    layout, known = Layout.of(rules), records_for(Goal.LONGEST, rules, 2)
    published = [record for record in known if not record.is_own]
    cards_in_burst = STEPS * rules.deck.size / layout.penalty_cards
    who, where = published[0].by, published[0].source
    if rules == STANDARD:
        who, where = "Richard Mann", MANNS_REGISTER
    return {
        # As plain text, the two shaders would double the size of the page.
        "shader": b64encode(zlib.compress(shader(layout).encode(), 9)).decode(),
        "layout": {
            "fields": layout.fields,
            "demandBits": layout.demand_bits,
            "cardBits": layout.card_bits,
        },
        "answer": ANSWERS[rules],
        "cardsInBurst": cards_in_burst,
        "leastPatience": int(_LOWEST_BAR / cards_in_burst),
        "beyondLine": most_beyond_line(rules.deck, by_tricks=False),
        "record": {"cards": known[0].length.cards, "credit": known[0].credit},
        "published": [record.length.cards for record in published],
        "writeTo": {"who": who, "where": where},
    }
