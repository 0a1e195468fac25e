# Snakes and ladders on 100 squares. A throw that overshoots is lost.
JUMPS = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100,
         16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}

def throw(square):
    chances = {}
    for pips in range(1, 7) if square < 100 else ():
        end = square + pips if square + pips <= 100 else square
        end = JUMPS.get(end, end)
        chances[end] = chances.get(end, 0) + 1/6
    return chances

assert round(markov(throw).expected_steps(0), 3) == 39.225
