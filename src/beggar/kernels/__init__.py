"""Compiled fast paths. Importing any module here loads Numba.

A card is its demand, 0 to 5, and a deal is a row of cards with the hands one after another.
"""
