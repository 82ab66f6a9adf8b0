import pytest

from pipeline import UsageError
from pipeline.compare.answers import vocabulary_of
from pipeline.compare.assessing import compare
from pipeline.compare.choices import Choices
from pipeline.compare.options import Comparison
from pipeline.reading.source import Source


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
    ],
)
def test_a_wrong_answer_is_not(keys, output):
    assert not accepts(keys, output)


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
    assert Choices(**stronger).over(Choices(**weaker).over(None)) == expected


def test_one_source_cannot_contradict_itself():
    with pytest.raises(UsageError, match="need --compare tokens"):
        Choices(compare="lines", float_tolerance=1).over(None)
