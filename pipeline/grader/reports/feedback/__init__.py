"""Each student's feedback: a `letter`, rendered as text and HTML. The entry point is `files`."""
