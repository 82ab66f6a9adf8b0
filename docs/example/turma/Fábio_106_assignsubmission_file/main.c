#include <stdio.h>

int main(void) {
    int n, c, k;
    scanf("%d %d %d", &n, &c, &k)
    return 0;
}
