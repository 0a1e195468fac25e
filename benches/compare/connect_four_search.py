# What CPython does after connect_four.py: a search with a dict, which nothing checks.
# A score is 0 for a draw. Otherwise its sign says who wins, and a quicker end has a larger size.
scores = {}

def score(position):
    known = scores.get(position)
    if known is None:
        ending = result(position)
        if ending is None:
            best = -min([score(after) for after in moves(position)])
            known = best - (best > 0) + (best < 0)
        else:
            known = -100 if ending == "loss" else 0
        scores[position] = known
    return known

assert score(START) == 0 and len(scores) == 1_706_255
