long long fatorial(int n) {
    return n < 2 ? 1 : n * fatorial(n - 1);
}
