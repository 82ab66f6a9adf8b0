import sys
from collections import Counter

numeros = map(int, sys.stdin.read().split())
for n, c, k in zip(numeros, numeros, numeros):
    if n == 0:
        break
    vezes = Counter(next(numeros) for _ in range(n * c))
    menor = min(vezes.values())
    print(*sorted(x for x in vezes if vezes[x] == menor))
