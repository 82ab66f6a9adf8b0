"""Each student's feedback: a `letter`, drawn as a text and as a page. `files` is the way in."""
