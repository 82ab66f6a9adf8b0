#include <stdio.h>

long long fatorial(int n) {
    long long f = 1;
    while (n > 1) f *= n--;
    return f;
}

int main() {
    printf("%lld\n", fatorial(3));
}
