import pytest

from pipeline.grader.reports.moodle.statuses import days_late


@pytest.mark.parametrize(
    ("status", "days"),
    [
        ("Enviado para avaliação - 2 dias 3 horas atrasado - Avaliado", 3),
        ("Enviado para avaliação - 41 segundos atrasado -  - ", 1),
        ("Draft (not submitted) - 1 year 1 day late", 366),
        ("Submitted for grading - 23 hours 59 mins late", 1),
        ("Enviado para avaliação - Avaliado", 0),
        ("Nenhum envio - A tarefa está atrasada há: 3 dias", None),
        ("", None),
    ],
)
def test_days_begun(status, days):
    assert days_late(status) == days
