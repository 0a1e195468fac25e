"""Writes answers.txt: one claim a line, with the answer of SymPy or mpmath. Run it from this folder."""

import random

import mpmath
import sympy as sp

random.seed(1)
mpmath.mp.dps = 200
claims = []


def exact(x):
    return sp.sympify(x, rational=True)


def listed(rows):
    return str(rows.tolist())


primes = [str(random.getrandbits(bits) | 1) for bits in range(2, 140, 6)]
primes += [str(sp.nextprime(random.getrandbits(bits))) for bits in (30, 63, 64, 65, 81, 83, 100, 128, 160)]
primes += "-7 0 1 2 561 2047 3215031751 3825123056546413051 318665857834031151167461".split()
primes += ["3317044064679887385961981", "(2**89 - 1)**2", "factorial(27) + 1", "factorial(38) - 1", "10**50 + 151"]
primes += [f"2**{p} - 1" for p in (61, 67, 89, 107, 127, 257, 521)]
claims += [f"is_prime({n}) == {sp.isprime(exact(n))}" for n in primes]
claims += [f"primes({n}) == {list(sp.primerange(n))}" for n in (-1, 0, 2, 3, 4, 29, 30, 31, 32, 122)]
claims += [f"len(primes({n})) == {sp.primepi(n - 1)}" for n in (7919, 7920, 10**6)]

wholes = [str(random.getrandbits(bits) + 1) for bits in range(1, 100, 5)]
wholes += ["1", "4099**2", "4099 * 4111", "4099**2 * 4111**3", "(2**61 - 1)**3", "2**67 - 1", "2**128 + 1", "factorial(20)"]
for n in wholes:
    factors = sorted(sp.factorint(exact(n)).items())
    claims.append(f"list(factor({n}).items()) == {factors}")
for n in [1, 2, 36, 97] + [random.randrange(10**6) for _ in range(10)]:
    claims.append(f"divisors({n}) == {sp.divisors(n)} and totient({n}) == {sp.totient(n)}")

for x in ["0", "415/93", "-415/93", "1/7"]:
    claims.append(f"continued_fraction({x}) == {sp.continued_fraction(exact(x))}")
for x in ["pi", "exp(1)", "sqrt(61)", "-sqrt(2)", "2**(1/3)", "tan(1)"]:
    terms = sp.continued_fraction_iterator(exact(x))
    claims.append(f"continued_fraction({x}, 25) == {[next(terms) for _ in range(25)]}")


def digits(call, value):
    claims.append(f"floor(10**50 * {call}) == {int(mpmath.floor(10**50 * value))}")


def real(x):
    return mpmath.mpf(str(sp.N(exact(x), 200)))


small = [f"{random.randint(-99, 99)}/101" for _ in range(5)] + ["10**-30", "1 - 10**-30", "sqrt(2) - 1", "pi/4"]
for x in small + ["355", "-10**40", "exp(5)", "pi/7", "-100*pi/9", "3*atan(2)", "atan(3)/2 + pi/5", "pi/7 - atan(5)"]:
    for name in ["sin", "cos", "tan", "atan"] + ["asin", "acos"] * (x in small):
        if (name, x) != ("tan", "pi/4") and (name, x) != ("tan", "3*atan(2)"):
            digits(f"{name}({x})", getattr(mpmath, name)(real(x)))
for y in (-2, 0, 3):
    for x in (-5, 0, 3):
        digits(f"atan2({y}, {x})", mpmath.atan2(y, x))
for k in range(-13, 14):
    claims.append(f"sin({k}*pi/12) == {sp.sin(k * sp.pi / 12)} and cos({k}*pi/10) == {sp.cos(k * sp.pi / 10)}")

equal = [
    ("(sqrt(2) + sqrt(3))**2", "5 + 2*sqrt(6)"),
    ("sqrt(5 + 2*sqrt(6))", "sqrt(2) + sqrt(3)"),
    ("(2**(1/3) - 1)**(1/3)", "(1/9)**(1/3) - (2/9)**(1/3) + (4/9)**(1/3)"),
    ("(sqrt(5) + 2)**(1/3) - (sqrt(5) - 2)**(1/3)", "1"),
    ("(2**(1/12))**7", "2**(1/3) * 2**(1/4)"),
    ("(2**(1/53))**53", "2"),
    ("1/(sqrt(2) + sqrt(3) + sqrt(5))", "(3*sqrt(2) + 2*sqrt(3) - sqrt(30))/12"),
    ("cos(pi/7) - cos(2*pi/7) + cos(3*pi/7)", "1/2"),
    ("cos(pi/9) * cos(2*pi/9) * cos(4*pi/9)", "1/8"),
    ("tan(3*pi/11) + 4*sin(2*pi/11)", "sqrt(11)"),
    ("tan(pi/8)", "sqrt(2) - 1"),
    ("sin(pi/180)**2 + cos(pi/180)**2", "1"),
    ("16*cos(2*pi/17)", "-1 + sqrt(17) + sqrt(34 - 2*sqrt(17)) + 2*sqrt(17 + 3*sqrt(17) - sqrt(34 - 2*sqrt(17)) - 2*sqrt(34 + 2*sqrt(17)))"),
    ("4*atan(1/5) - atan(1/239)", "pi/4"),
    ("(atan(1) + atan(2) + atan(3)) * 180/pi", "180"),
    ("acos(cos(9*pi/7))", "5*pi/7"),
    ("asin(3/5) + asin(5/13)", "asin(56/65)"),
    ("cos(2*acos(1/3))", "-7/9"),
    ("pi * (sqrt(2) + sqrt(3))**2", "5*pi + 2*sqrt(6)*pi"),
    ("log(12)/log(2)", "2 + log(3)/log(2)"),
    ("abs(3 - pi)", "pi - 3"),
]
for a, b in equal:
    assert abs(real(a) - real(b)) < 1e-190, a
    claims += [f"{a} == {b}", f"{b} - 10**-300 < {a} < {b} + 10**-300"]
claims += ["atan(1) + atan(2) + atan(3) != 0", "exp(pi*sqrt(163)) != 640320**3 + 744"]

for height, width in [(1, 1), (2, 2), (2, 3), (3, 2), (3, 3), (3, 3), (3, 3), (4, 4), (4, 4), (5, 5), (3, 5)] * 2:
    m = sp.Matrix(height, width, lambda i, j: exact(random.choice("0 0 0 1 -1 2 5 1/2 -2/3".split())))
    ours = f"matrix({listed(m)})"
    claims.append(f"{ours}.rank() == {m.rank()} and {ours} @ {ours}.T == {listed(m * m.T)}")
    if height == width:
        claims.append(f"{ours}.det() == {m.det()} and {ours}**5 == {listed(m**5)}")
    if height == width and m.det():
        b = list(range(height))
        claims.append(f"{ours}.inverse() == {listed(m.inv())} and {ours}.solve({b}) == {list(m.solve(sp.Matrix(b)))}")

with open("answers.txt", "w") as file:
    file.write("".join(claim + "\n" for claim in claims))
