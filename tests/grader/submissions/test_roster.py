from pipeline.grader.submissions.roster import Participant, SubmissionStatus, enrol
from pipeline.grader.submissions.student import Student
from pipeline.messages.notes import note


def test_work_that_the_teacher_added_keeps_the_tool_that_it_lacks():
    lacking = {"ex2.pas": note("missing-tool", "fpc is not installed")}
    own = [Student("Ana", "1", is_from_moodle=True), Student("Ana", missing_tools=lacking)]
    row = Participant("1", "Ana", None, SubmissionStatus.SENT_OR_MAY_SEND, "", None, None, None)
    (student,) = enrol(own, [row], []).students
    assert student.missing_tools == lacking
