"""Seeded inputs, written without the pipeline's own generators."""

from itertools import cycle
from random import Random

random = Random(1)


def lines(rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def loteria_case(n, c, k):
    return lines([(n, c, k), *(random.sample(range(1, k + 1), c) for _ in range(n))])


def figurinhas_case(n, low=10**8, high=10**9):
    return lines([(n, *random.sample(range(low, high), n))])


def terraformacao(x, n):
    return lines([[x], [n], [random.randint(1, 1000) for _ in range(n)]])


SMALL = {
    "loteria": lambda: loteria_case(20, 6, 60) + loteria_case(10, 3, 10) + "0 0 0\n",
    "terraformacao": lambda: terraformacao(10, 50),
    "figurinhas": lambda: figurinhas_case(4, 1, 100) + figurinhas_case(3, 1, 100) + "0\n",
}


def small_files(folder, count, problems=tuple(SMALL)):
    folder.mkdir(parents=True)
    for number, problem in zip(range(count), cycle(problems)):
        (folder / f"{problem}_{number}.in").write_text(SMALL[problem]())


def tiny_cases(count):
    """One input for each problem."""
    loteria = (loteria_case(random.randint(1, 3), 2, 6) for _ in range(count))
    figurinhas = (figurinhas_case(random.randint(1, 3), 1, 100) for _ in range(count))
    return {"loteria": "".join(loteria) + "0 0 0\n", "figurinhas": "".join(figurinhas) + "0\n"}


def largest_loteria(path, cases):
    distinct = [loteria_case(10_000, 10, 100) for _ in range(10)]
    with open(path, "w") as file:
        file.writelines(distinct[number % 10] for number in range(cases))
        file.write("0 0 0\n")
