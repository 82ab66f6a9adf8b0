"""The plainest answer to Loteria, which checks nothing. A speed baseline."""

import sys

while True:
    draws, _, highest = map(int, next(sys.stdin).split())
    if not draws:
        break
    seen = [0] * (highest + 1)
    for _ in range(draws):
        for number in next(sys.stdin).split():
            seen[int(number)] += 1
    least = min(seen[1:])
    print(*(number for number in range(1, highest + 1) if seen[number] == least))
