import sys

numeros = map(int, sys.stdin.read().split())
vezes = [0] * 101
for n, c, k in zip(numeros, numeros, numeros):
    if n == 0:
        break
    for _ in range(n * c):
        vezes[next(numeros)] += 1
    menor = min(vezes[1 : k + 1])
    print(*(x for x in range(1, k + 1) if vezes[x] == menor))
