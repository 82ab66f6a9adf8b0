def fatorial(n):
    return n * fatorial(n - 1) if n > 1 else n


print(fatorial(int(input("n: "))))
