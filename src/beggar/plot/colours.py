"""Okabe and Ito's colours, which stay apart for colour-blind readers."""

COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#333333")
BLUE, ORANGE, GREEN, _, _, RED, _, INK = COLOURS
GREY = "#666666"
