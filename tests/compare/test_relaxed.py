import re

import pytest

from pipeline import UsageError
from pipeline.compare.answers import vocabulary_of
from pipeline.compare.assessing import compare
from pipeline.compare.config import ComparisonConfig
from pipeline.compare.options import Comparison
from pipeline.reading.source import Source

MEDIANS = "|".join(f"Please enter 3 numbers > {each} is the median" for each in (6, 3, 7))
MEANS = "A media das 3 notas e 6|A media das 3 notas e 7"
GRADES = "|".join(f"Enter the limits of A, B\nIt is {each}" for each in ("an A", "a B", "too low"))
SIGNS = "|".join(f"Enter a text > The sign is {each}" for each in ",#?>:")


def accepts(keys, output, given="2 3", **options):
    """The first of `keys`, which have | between them, is this test's."""
    keys = keys.split("|")
    how = Comparison("relaxed", vocabulary=vocabulary_of(keys), **options)
    return not compare(
        Source(keys[0].encode()), Source(output.encode()), how, given=Source(given.encode())
    )


@pytest.mark.parametrize(
    ("keys", "output"),
    [
        ("5|14", "Digite a: Digite b: A soma e 5"),
        ("Soma = 5|Soma = 14", "Numero 1: Numero 2: resultado: 5"),
        ("5|14", "A soma de 2 e 3 vale 5"),
        ("5|14", "2 + 3 = 5."),
        ("5|14", "5 é a soma de 2 e 3"),
        ("5|14", "Digite 2 numeros\n5"),
        ("5|14", "Digite o 1o numero (0 a 99):5"),
        ("2.50|7.25", "Media: 2,5"),
        ("3|14", "O maior entre 2 e 3 e 3"),
        ("1 2 3|4", "Lista: 1,2,3"),
        ("-5|14", "Resultado:-5"),
        ("primo|nao primo", "Digite n: O numero e PRIMO!"),
        ("nao primo|primo", "Quer saber se é primo? Não é primo"),
        ("Maior: 5|Menor: 3", "MAIOR = 5"),
        ("Maior: 9\nMenor: 4|Maior: 14\nMenor: 1", "O maior e 9 e o menor e 4"),
        ("SIM|NAO", "Digite um numero\nSim"),
        ("x = 1\nx = 2|x = 7", "1 2"),
        ("01:05:09|10:00:00", "Segundos: 1:05:09"),
        ("PAR|IMPAR", "\x1b[2J\x1b[H\x1b[1;32mpar\x1b[m"),
        ("\x1b[31m5\x1b[0m|\x1b[31m14\x1b[0m", "5"),
        ("**\n**|*", "\x1b[32m**\x1b[m\n**"),
        ("PAR|IMPAR", "Digite um numero par"),
        ("PAR|IMPAR", "Digite um numero para ver se e par ou impar par"),
        ("nao primo|primo", "Digite n para saber se é primo Não é primo"),
        ("Digite n PAR|Digite n IMPAR", "Numero: par"),
        ("20|14", "Digite o ano Voce tem 20 anos"),
        ("5|14", "Digite um numero de 1 a 10\n5"),
        ("5|14", "Digite um numero > 0: 5"),
        ("|5", "Digite n:"),
        (MEDIANS, "6 is the median"),
        (MEDIANS, "Enter 3 numbers 6 is the median"),
        (MEDIANS, "Enter number 1 > Enter number 2 > 6"),
        (MEDIANS, "The median of those 3 values is 6"),
        ("Please enter 3 numbers > 6", "6"),
        (MEANS, "Media: 6"),
        ("Nao nulos: 5|Nao nulos: 7", "Total de nao nulos = 5"),
        (MEANS, "Media de 3 valores = 6"),
        (GRADES, "It is a A"),
        (GRADES, "Limits of A, B\nIt is an A"),
        (SIGNS, "The sign is ,"),
        ("The sign is ?|The sign is #", "Text: the sign is ?"),
    ],
)
def test_a_right_answer_is_found_among_prompts_and_labels(keys, output):
    assert accepts(keys, output)


@pytest.mark.parametrize(
    ("keys", "output"),
    [
        ("primo|nao primo", "Digite n: Não é primo"),
        ("primo|nao primo", "Digite n:"),
        ("e primo|nao e primo", ""),
        ("par|impar", "Nao e par"),
        ("SIM|NAO", "SIM NAO"),
        ("SIM", "talvez"),
        ("1 SIM 2 NAO|3 NAO 4 SIM", "1 NAO 2 SIM"),
        ("Maior: 5|Menor: 3", "Menor: 5"),
        *(("5|14", output) for output in ("Soma: -5", "Soma: 15", "Soma: 5 6", "Soma: 5.1", "")),
        *(("5|14", output) for output in ("1 2 3 4 5", "1\n2\n3\n4\n5", "Soma: 2 3 5", "5 5")),
        ("2|14", "Numero 1: Numero 2:"),
        ("2|14", "Digite 2 numeros: 7"),
        ("3|14", "a = 2, b = 3"),
        ("3|14", "O maior entre 2 e 3 e 2"),
        ("1 2|3", "2 1"),
        ("1|4 5", "Par: 1\nPar: 2"),
        ("**\n**|*", "*\n*"),
        ("*\n**|*", "**\n*"),
        ("Maior: 9\nMenor: 3|Maior: 14\nMenor: 1", "Menor: 9\nMaior: 3"),
        ("Equilatero|Escaleno", "Equilatero\nIsosceles"),
        ("Equilatero|Escaleno", "Lados: E equilatero\nE isosceles"),
        ("1|4 5", "1 - 2 - "),
        *(("5|14", output) for output in ("Soma: - 5", "Soma: .5", "Soma: \u22125")),
        ("prime|not prime", "non-prime"),
        ("<|>", "2 > 3"),
        ("32|14", "\x1b[32m\x1b[m"),
        ("IMPAR|PAR", "Digite um numero par ou impar"),
        ("IMPAR|PAR", "Digite um numero par impar"),
        ("Digite n PAR|Digite n IMPAR", "Digite par ou impar: impar"),
        ("primo|nao primo", "Digite n para saber se e primo"),
        ("primo|nao primo", "Digite um numero primo para testar"),
        ("primo|nao primo", "Digite n nao e Primo"),
        ("10|14", "Digite um numero de 1 a 10"),
        ("4|14", "Digite as notas dos 4 alunos"),
        ("Enter 3 numbers > 3|Enter 3 numbers > 6", "Enter 3 numbers >"),
        (MEANS, "A media das 4 notas e 6"),
        ("1\n2|1\n2\n3", "2"),
        ("Pares: 7 Impares: 4|Pares: 7 Impares: 5", "Impares: 4"),
        ("Ha 7 pares\nHa 4 pares|Ha 5 pares\nHa 7 pares", "Ha 4 pares"),
        ("Pares:|Pares: 4", ""),
        *((SIGNS, f"Text? Pick one, please: The sign is {each}") for each in ("", "#", "N")),
        ("The sign is ?|The sign is #", "Which text? The sign is"),
    ],
)
def test_a_wrong_answer_is_not(keys, output):
    assert not accepts(keys, output)


@pytest.mark.parametrize("keys", [MEDIANS, MEANS, GRADES, SIGNS])
def test_no_key_passes_without_its_answer_or_with_another_keys(keys):
    for key in keys.split("|"):
        others = [each for each in keys.split("|") if each != key]
        cut = re.sub(r"\d is the median$|\S+$", "", key)
        assert not any(accepts("|".join([key, *others]), each) for each in (cut, *others))


def test_a_second_answer_does_not_pass_for_the_number_in_the_keys_prompt():
    assert not accepts(MEDIANS, "3 is the median\n6 is the median", given="3 6 9")


def test_where_the_task_is_to_change_case_or_spacing_that_is_the_answer():
    assert not accepts("OLA MUNDO|OI", "ola mundo", given="ola  mundo")
    assert not accepts("7 0|1", "007 00", given="007 00")
    assert not accepts("ol deus|x", "ol deus\ns", given="ola adeus\na")


def test_a_tolerance_applies():
    assert accepts("3.33|1", "Media: 3.3333", absolute_tolerance=0.01)
    assert not accepts("3.33|1", "Media: 3.3333")


@pytest.mark.parametrize(
    ("weaker", "stronger", "expected"),
    [
        ({"float_tolerance": 1}, {"compare": "lines"}, Comparison("lines")),
        ({"compare": "exact"}, {"case_sensitive": True}, Comparison("tokens", True)),
        (
            {"compare": "relaxed"},
            {"float_absolute_tolerance": 1},
            Comparison("relaxed", absolute_tolerance=1),
        ),
        ({"case_sensitive": True}, {"compare": "tokens"}, Comparison("tokens", True)),
        ({"compare": "exact"}, {}, Comparison("exact")),
        ({}, {}, None),
    ],
)
def test_a_stronger_source_of_settings_wins_without_a_conflict(weaker, stronger, expected):
    assert ComparisonConfig(**stronger).over(ComparisonConfig(**weaker).over(None)) == expected


def test_one_source_cannot_contradict_itself():
    with pytest.raises(UsageError, match="need --compare tokens"):
        ComparisonConfig(compare="lines", float_tolerance=1).over(None)
