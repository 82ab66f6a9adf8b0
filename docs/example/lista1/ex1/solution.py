a, b = map(int, input().split())
print(f"{(a + b) / 2:.2f}")
