# Domineering on a square board. A position is the empty cells, as bits, and whose turn it is.
def domineering(side):
    cells = [(x, y) for y in range(side) for x in range(side)]
    upright = [(1 | 1 << side) << (y * side + x) for x, y in cells if y < side - 1]
    flat = [3 << (y * side + x) for x, y in cells if x < side - 1]

    def moves(position):
        empty, player = position
        dominoes = flat if player else upright
        return [(empty ^ domino, 1 - player) for domino in dominoes if empty & domino == domino]

    return moves, (2 ** len(cells) - 1, 0)
