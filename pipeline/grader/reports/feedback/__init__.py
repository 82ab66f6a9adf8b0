"""Each student's feedback, as text and as HTML. The entry point is `files.feedback_files`."""
