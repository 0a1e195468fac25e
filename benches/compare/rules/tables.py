# Tables in lists: a sieve, ways to make change, and an edit distance.
def count_primes(below):
    is_prime = [True] * below
    count = 0
    for n in range(2, below):
        if is_prime[n]:
            count += 1
            for multiple in range(n * n, below, n):
                is_prime[multiple] = False
    return count

def partitions(n, modulus):
    ways = [1] + [0] * n
    for part in range(1, n + 1):
        for total in range(part, n + 1):
            ways[total] = (ways[total] + ways[total - part]) % modulus
    return ways[n]

def distance(a, b):
    table = [[i + j for j in range(len(b) + 1)] for i in range(len(a) + 1)]
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            change = table[i - 1][j - 1] + (a[i - 1] != b[j - 1])
            table[i][j] = min(table[i - 1][j] + 1, table[i][j - 1] + 1, change)
    return table[-1][-1]

assert count_primes(3000000) == 216816
assert partitions(2499, 5) == 0
assert distance("ab" * 450, "ba" * 450) == 2
