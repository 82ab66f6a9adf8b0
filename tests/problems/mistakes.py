"""A right C program for each built-in problem, and edits that each make a student's mistake."""

LOTERIA = r"""#include <stdio.h>
#include <stdlib.h>
struct { int number, times; } v[102];
int order(const void *a, const void *b) {
  const int *x = a, *y = b;
  return x[1] != y[1] ? x[1] - y[1] : x[0] - y[0];
}
int main(void) {
  int n, c, k, x;
  while (scanf("%d %d %d", &n, &c, &k) == 3 && n) {
    for (int i = 0; i < k; i++) v[i].number = i + 1, v[i].times = 0;
    for (int i = 0; i < n * c; i++) { scanf("%d", &x); v[x - 1].times++; }
    qsort(v, k, sizeof *v, order);
    int first = 0;
    for (int i = first; i < k && v[i].times == v[first].times; i++)
      printf(i > first ? " %d" : "%d", v[i].number);
    puts("");
  }
}"""
_TIMES = "v[x - 1].times++;"
_FIRST = "int first = 0;"
_SCAN = "i < k && v[i].times =="
LOTERIA_MISTAKES = {
    "reads past K into the last case's counts": (_SCAN, "v[i].times =="),
    "reads one past K": (_SCAN, "i <= k && v[i].times =="),
    "keeps the counts": (", v[i].times = 0", ""),
    "clears only the first N counts": ("v[i].times = 0", "v[i].times *= i >= n"),
    "counts in a byte": (_TIMES, "v[x - 1].times = (v[x - 1].times + 1) % 256;"),
    "holds 1000 draws": (_TIMES, "v[x - 1].times += i < 1000 * c;"),
    "counts the numbers in 16 bits": (_TIMES, "v[x - 1].times += i < 65536;"),
    "ignores the undrawn": (_FIRST, f"{_FIRST} while (!v[first].times) first++;"),
    "starts the least at 1000": (_FIRST, f"{_FIRST} if (v[0].times > 1000) k = 0;"),
    "stops before K": ("qsort(v, k,", "qsort(v, --k,"),
    "has no room for 100": ("qsort(v, k,", "k -= k == 100; qsort(v, k,"),
    "breaks ties downwards": ("x[0] - y[0]", "y[0] - x[0]"),
    "prints at most C numbers": (_SCAN, "i < c && v[i].times =="),
    "ends on any case with one draw": ("== 3 && n)", "== 3 && n > 1)"),
}

TERRAFORMACAO = r"""#include <stdio.h>
int fuel[100], heap[100], size;
int before(int a, int b) { return fuel[a] != fuel[b] ? fuel[a] < fuel[b] : a < b; }
void sink(int at) {
  for (int child; (child = 2 * at + 1) < size; at = child) {
    if (child + 1 < size && before(heap[child + 1], heap[child])) child++;
    if (!before(heap[child], heap[at])) break;
    int held = heap[at]; heap[at] = heap[child]; heap[child] = held;
  }
}
int main(void) {
  int n, c;
  scanf("%d %d", &size, &n);
  for (int i = 0; i < size; i++) heap[i] = i;
  for (int i = 0; i < n; i++) { scanf("%d", &c); fuel[heap[0]] += c; sink(0); }
  while (size) { printf("%d\n", heap[0] + 1); heap[0] = heap[--size]; sink(0); }
}"""
_ADDS = "fuel[heap[0]] += c;"
_TIE = ": a < b;"
TERRAFORMACAO_MISTAKES = {
    "sums in 8 bits": ("int fuel[100],", "unsigned char fuel[100]; int"),
    "sums in 16 bits": ("int fuel[100],", "unsigned short fuel[100]; int"),
    "takes a million for infinity": (_ADDS, f"if (fuel[heap[0]] < 1000000) {_ADDS}"),
    "holds 1000 amounts": (_ADDS, f"if (i < 1000) {_ADDS}"),
    "has no room for the last amount": (_ADDS, f"if (i < 9999) {_ADDS}"),
    "replaces the fuel": (_ADDS, "fuel[heap[0]] = c;"),
    "prefers the highest on a tie": (_TIE, ": a > b;"),
    "leaves ties to the heap": (_TIE, ": 0;"),
    "breaks ties by the last digit": (_TIE, ": (a + 1) % 10 < (b + 1) % 10;"),
    "forgets the last child": ("child + 1 < size", "child + 2 < size"),
    "sinks only one level": ("heap[child] = held;", "heap[child] = held; if (at) break;"),
    "drops idle machines": ("{ printf(", "{ if (fuel[heap[0]]) printf("),
    "has no room for 100": ("&size, &n);", "&size, &n); size -= size == 100;"),
}

FIGURINHAS = r"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int n, v[8], now[8], used[8];
int order(const void *p, const void *q) { int a = *(int *)p, b = *(int *)q; return a - b; }
void go(int depth) {
  if (depth == n) for (int i = 0; i < n; i++) printf("%d%c", now[i], i + 1 < n ? ' ' : '\n');
  else for (int i = 0; i < n; i++)
    if (!used[i]) { used[i] = 1; now[depth] = v[i]; go(depth + 1); used[i] = 0; }
}
int main(void) {
  for (int cases = 0; scanf("%d", &n) == 1 && n; cases++) {
    for (int i = 0; i < n; i++) scanf("%d", v + i);
    if (cases) puts("");
    qsort(v, n, sizeof *v, order);
    go(0);
  }
}"""
_ORDER = "return a - b;"
_AS_TEXT = 'char s[16], t[16]; sprintf(s, "%d", a); sprintf(t, "%d", b); return strcmp(s, t);'
_READS = 'scanf("%d", v + i);'
FIGURINHAS_MISTAKES = {
    "does not sort": (_ORDER, "return 0;"),
    "sorts as text": (_ORDER, _AS_TEXT),
    "sorts by size": (_ORDER, "return abs(a) - abs(b);"),
    "sorts unsigned": (_ORDER, "return (unsigned)a > (unsigned)b ? 1 : -1;"),
    "sorts as floats": (_ORDER, "return ((float)a > (float)b) - ((float)a < (float)b);"),
    "sorts all but the last": ("qsort(v, n,", "qsort(v, n - 1,"),
    "sorts in the last case's stickers": ("qsort(v, n,", "qsort(v, n + (n < 8 && v[n]),"),
    "has 16-bit stickers": ("now[depth] = v[i]", "now[depth] = (short)v[i]"),
    "takes 0 for a sticker that is used": ("if (!used[i])", "if (!used[i] && v[i])"),
    "ends at a zero sticker": (_READS, f"{{ {_READS} if (!v[i]) return 0; }}"),
    "holds 7 stickers": ("go(0);", "n -= n == 8; go(0);"),
    "prints no blank line": ('if (cases) puts("");', ""),
    "prints a blank line first": ('if (cases) puts("");', 'puts("");'),
    "holds 100 cases": ("&& n; cases++", "&& n && cases < 100; cases++"),
}

PROGRAMS = {
    "loteria": (LOTERIA, LOTERIA_MISTAKES),
    "terraformacao": (TERRAFORMACAO, TERRAFORMACAO_MISTAKES),
    "figurinhas": (FIGURINHAS, FIGURINHAS_MISTAKES),
}


def program(problem, mistake=None):
    source, mistakes = PROGRAMS[problem]
    if mistake is None:
        return source
    old, new = mistakes[mistake]
    assert source.count(old) == 1
    return source.replace(old, new)
