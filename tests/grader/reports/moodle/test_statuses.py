import pytest

from pipeline.grader.reports.moodle.statuses import delay_in, status_of
from pipeline.grader.submissions.lateness import days_begun
from pipeline.grader.submissions.roster import SubmissionStatus


@pytest.mark.parametrize(
    ("status", "days"),
    [
        ("Enviado para avaliação - 2 dias 3 horas atrasado - Avaliado", 3),
        ("Enviado para avaliação - 41 segundos atrasado -  - ", 1),
        ("Draft (not submitted) - 1 year 1 day late", 366),
        ("Submitted for grading - 23 hours 59 mins late", 1),
        ("Enviado para avaliação - Avaliado", 0),
        ("Nenhum envio - A tarefa está atrasada há: 3 dias", None),
        ("Enviado para calificar - 2 días 3 horas después - Calificado", 3),
        ("Borrador (no enviado) -  - ", 0),
        ("Sin entrega - La Tarea está retrasada por: 3 días", None),
        ("", None),
    ],
)
def test_days_begun(status, days):
    delay = delay_in(status)
    assert (None if delay is None else days_begun(delay)) == days


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Sin entrega - La Tarea está retrasada por: 3 días", SubmissionStatus.SENT_NOTHING),
        ("Sin entrega - Plazo ampliado hasta: lunes", SubmissionStatus.SENT_OR_MAY_SEND),
        ("Sin entrega - Se otorgó extensión hasta: lunes", SubmissionStatus.SENT_OR_MAY_SEND),
        ("Reabierto", SubmissionStatus.SENT_OR_MAY_SEND),
    ],
)
def test_an_extension_is_not_an_absence(text, status):
    assert status_of(text) is status
