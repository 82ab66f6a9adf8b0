#include <stdio.h>

long long fatorial(int n);

int main(void) {
    int n;
    scanf("%d", &n);
    printf("%lld\n", fatorial(n));
    return 0;
}
