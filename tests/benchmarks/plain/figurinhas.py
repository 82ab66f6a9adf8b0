"""The plainest answer to Figurinhas, which checks nothing. A speed baseline."""

import sys
from itertools import permutations

is_first = True
while True:
    count, *stickers = map(int, next(sys.stdin).split())
    if not count:
        break
    if not is_first:
        print()
    is_first = False
    for ordering in permutations(sorted(stickers)):
        print(*ordering)
