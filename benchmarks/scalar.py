"""The usual fast programs, to compare with: a shuffle, then a card a step through ring buffers."""

import numba
import numpy as np

U = np.uint64


@numba.njit(inline="always")
def _new_deck():
    deck = np.zeros(52, np.uint8)
    for place in range(16):
        deck[place] = place // 4 + 1
    return deck


@numba.njit(inline="always")
def _shuffle(deck, state):
    for last in range(51, 0, -1):
        state = state * U(6364136223846793005) + U(1442695040888963407)
        other = (state >> U(32)) * U(last + 1) >> U(32)
        deck[U(last)], deck[other] = deck[other], deck[U(last)]
    return state


@numba.njit(nogil=True)
def two_players(games, seed):
    """The cards played in so many standard games."""
    deck, rings, pile = _new_deck(), np.zeros(128, np.uint8), np.zeros(64, np.uint8)
    state, cards, one, wrap = U(seed), U(0), U(1), U(63)
    for _ in range(games):
        state = _shuffle(deck, state)
        for place in range(26):
            rings[U(place)], rings[U(64 + place)] = deck[U(place)], deck[U(26 + place)]
        ring, top, bottom = U(0), U(0), U(26)
        other_ring, other_top, other_bottom = U(64), U(0), U(26)
        size = debt = U(0)
        while top != bottom:
            card = rings[ring + (top & wrap)]
            pile[size] = card
            top, size = top + one, size + one
            if card:
                debt = U(card)
            elif debt > one:
                debt -= one
                continue
            elif debt:
                for place in range(size):
                    rings[other_ring + (other_bottom + U(place) & wrap)] = pile[U(place)]
                other_bottom, cards, size, debt = other_bottom + size, cards + size, U(0), U(0)
                if top == bottom:
                    break
            ring, other_ring = other_ring, ring
            top, other_top, bottom, other_bottom = other_top, top, other_bottom, bottom
        cards += size
    return cards


@numba.njit(nogil=True)
def any_players(games, seed, players):
    """The same for a larger table. A player leaves the circle with their last card."""
    deck, rings, pile = _new_deck(), np.zeros((players, 64), np.uint8), np.zeros(64, np.uint8)
    top, bottom, left = np.zeros(players, U), np.zeros(players, U), np.zeros(players, U)
    state, cards, one, wrap = U(seed), U(0), U(1), U(63)
    for _ in range(games):
        state, dealt = _shuffle(deck, state), U(0)
        for seat in range(players):
            top[seat], bottom[seat] = 0, (52 + players - 1 - seat) // players
            left[seat] = seat + 1
            for place in range(bottom[seat]):
                rings[seat, place] = deck[dealt + U(place)]
            dealt += bottom[seat]
        left[players - 1] = 0
        before, turn, creditor, size, debt = U(players - 1), U(0), U(0), U(0), U(0)
        before_creditor = before
        while turn != before:
            card = rings[turn, top[turn] & wrap]
            pile[size] = card
            top[turn], size = top[turn] + one, size + one
            stays, paid = not card and debt > one, not card and debt == one
            if card:
                if debt and top[creditor] == bottom[creditor]:
                    before = before_creditor
                    left[before] = turn
                before_creditor, creditor, debt = before, turn, U(card)
            elif debt:
                debt -= one
            if not card and top[turn] == bottom[turn]:
                turn = left[before] = left[turn]
                if turn == creditor:
                    before_creditor = before
            elif not stays and not paid:
                before, turn = turn, left[turn]
            if paid:
                for place in range(size):
                    rings[creditor, bottom[creditor] + U(place) & wrap] = pile[U(place)]
                bottom[creditor], cards, size = bottom[creditor] + size, cards + size, U(0)
                before, turn = before_creditor, creditor
        cards += size
    return cards
