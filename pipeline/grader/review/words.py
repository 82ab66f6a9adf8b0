"""The words that the marking page's scripts write, beyond those of the report."""

from pipeline.messages.text import Text

WORDS = {
    "queue": Text("To mark"),
    "remaining": Text("Still to mark"),
    "allDone": Text("Nothing is left to mark."),
    "done": Text("done"),
    "marking": Text("Your mark"),
    "appliesTo": Text("Give it to"),
    "all": Text("All"),
    "onlyThis": Text("Only this one"),
    "scope": Text("It is for"),
    "thisExercise": Text("This exercise"),
    "wholeGrade": Text("The whole grade"),
    "comment": Text("Comment"),
    "keepsScore": Text("With no grade, the score stands."),
    "needsGrade": Text("This is blank until you give it a grade."),
    "forgive": Text("Take nothing off for lateness"),
    "earlier": Text("Earlier comments"),
    "save": Text("Save and go on"),
    "remove": Text("Remove"),
    "undo": Text("Undo"),
    "previous": Text("Previous"),
    "next": Text("Next"),
    "shortcuts": Text(
        "Enter saves. Alt+J and Alt+K move, Alt+G goes to the grade, Alt+M mends, and Alt+U undoes."
    ),
    "saving": Text("Saving…"),
    "saved": Text("Saved."),
    "undone": Text("Undone, and saved."),
    "nothingToUndo": Text("There is nothing to undo."),
    "noOneChosen": Text("Choose who gets this mark."),
    "unreachable": Text("Not saved: `pipeline review` is no longer running."),
    "writingReports": Text("Writing the reports…"),
    "reportsWritten": Text("The reports are up to date."),
    "reportsFailed": Text("The marks are saved, but the reports were not written"),
    "line": Text("Line"),
    "lineComment": Text("Comment on that line"),
    "add": Text("Add"),
    "file": Text("File"),
    "download": Text("Download"),
    "notKept": Text("This file was too large to keep. Open it in the class's download."),
    "mend": Text("Mend and run"),
    "mendHelp": Text(
        "This is a copy: what was handed in never changes. Ctrl+Enter runs it on this exercise."
    ),
    "run": Text("Run"),
    "running": Text("Running…"),
    "deduction": Text("Deduction"),
    "take": Text("Take this grade"),
}
