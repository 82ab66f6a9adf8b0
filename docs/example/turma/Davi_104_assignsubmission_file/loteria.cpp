#include <cstdio>
#include <vector>

int main() {
    int n, c, k, x;
    while (scanf("%d %d %d", &n, &c, &k) == 3 && n) {
        std::vector<int> vezes(100);
        for (int i = 0; i < n * c && scanf("%d", &x) == 1; i++) vezes.at(x)++;
        int menor = n;
        for (int i = 1; i <= k; i++)
            if (vezes.at(i) < menor) menor = vezes.at(i);
        for (int i = 1, escritos = 0; i <= k; i++)
            if (vezes.at(i) == menor) printf(escritos++ ? " %d" : "%d", i);
        puts("");
    }
}
