#include <stdio.h>

int main(void) {
    int a, b, c, d;
    while (scanf("%d %d %d", &a, &b, &c) == 3 && a) {
        int e[101] = {0}, f = 1000000, g = 1;
        for (int h = 0; h < a * b && scanf("%d", &d) == 1; h++) e[d]++;
        for (int h = 1; h <= c; h++)
            if (e[h] < f) f = e[h];
        for (int h = 1; h <= c; h++)
            if (e[h] == f) {
                printf(g ? "%d" : " %d", h);
                g = 0;
            }
        printf("\n");
    }
    return 0;
}
