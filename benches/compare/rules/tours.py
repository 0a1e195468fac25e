# A search that copies small sets: walks on a grid that never meet themselves.
def walks(x, y, seen, length):
    if length == 0:
        return 1
    total = 0
    for cell in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
        if cell not in seen:
            total += walks(cell[0], cell[1], seen | {cell}, length - 1)
    return total

assert walks(0, 0, {(0, 0)}, 13) == 881500
