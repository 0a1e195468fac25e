# Sets, and dicts with tuples for keys: the R-pentomino in the Game of Life.
AROUND = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]

def step(cells):
    counts = {}
    for x, y in cells:
        for dx, dy in AROUND:
            cell = (x + dx, y + dy)
            counts[cell] = counts.get(cell, 0) + 1
    return {cell for cell, count in counts.items() if count == 3 or (count == 2 and cell in cells)}

def population(cells, generations):
    for _ in range(generations):
        cells = step(cells)
    return len(cells)

assert population({(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)}, 3000) == 116
