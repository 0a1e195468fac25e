# Calls: Fibonacci numbers the slow way, and queens on a board.
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

def queens(size, placed=()):
    row = len(placed)
    if row == size:
        return 1
    return sum(
        queens(size, placed + (column,))
        for column in range(size)
        if all(column != c and abs(column - c) != row - r for r, c in enumerate(placed))
    )

assert fibonacci(32) == 2178309
assert queens(10) == 724
