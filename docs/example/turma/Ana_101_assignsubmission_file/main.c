#include <stdio.h>

int main(void) {
    int n, c, k, x;
    while (scanf("%d %d %d", &n, &c, &k) == 3 && n) {
        int vezes[101] = {0}, menor = 1000000, primeiro = 1;
        for (int i = 0; i < n * c && scanf("%d", &x) == 1; i++) vezes[x]++;
        for (int i = 1; i <= k; i++)
            if (vezes[i] < menor) menor = vezes[i];
        for (int i = 1; i <= k; i++)
            if (vezes[i] == menor) {
                printf(primeiro ? "%d" : " %d", i);
                primeiro = 0;
            }
        printf("\n");
    }
    return 0;
}
