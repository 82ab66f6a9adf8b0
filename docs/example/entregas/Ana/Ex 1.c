#include <stdio.h>

void main() {
    float a, b;
    printf("Digite as 2 notas: ");
    scanf("%f %f", &a, &b);
    printf("A media e %.1f\n", (a + b) / 2);
}
