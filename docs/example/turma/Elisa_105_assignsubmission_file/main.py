while True:
    n, c, k = map(int, input().split())
    if n == 0:
        break
    sorteados = [int(x) for _ in range(n) for x in input().split()]
    vezes = [sorteados.count(x) for x in range(1, k + 1)]
    for x in range(k):
        if vezes[x] == min(vezes):
            print(x + 1)
