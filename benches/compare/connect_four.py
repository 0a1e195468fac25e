# Connect Four on four columns of five. A position holds each column from the bottom up.
COLUMNS, ROWS = 4, 5

def lines_through(x, y):
    for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
        for start in range(-3, 1):
            line = [(x + k * dx, y + k * dy) for k in range(start, start + 4) if k != 0]
            if all(0 <= a < COLUMNS and 0 <= b < ROWS for a, b in line):
                yield line

LINES = [[list(lines_through(x, y)) for y in range(ROWS)] for x in range(COLUMNS)]

def is_won(columns, player):
    for x, column in enumerate(columns):
        if column and column[-1] == player:
            for line in LINES[x][len(column) - 1]:
                if all(b < len(columns[a]) and columns[a][b] == player for a, b in line):
                    return True
    return False

def moves(position):
    columns, player = position
    return [
        (columns[:x] + (column + (player,),) + columns[x + 1:], 1 - player)
        for x, column in enumerate(columns)
        if len(column) < ROWS
    ]

def result(position):
    columns, player = position
    if is_won(columns, 1 - player):
        return "loss"
    return "draw" if sum(map(len, columns)) == COLUMNS * ROWS else None

START = (((),) * COLUMNS, 0)
