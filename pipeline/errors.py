"""The failures that end a command with a message, and never with a traceback."""


class PipelineError(Exception):
    """The pipeline, or something that it depends on, failed. Exit status 3."""


class UsageError(PipelineError):
    """The request or the settings are wrong. Exit status 2."""


class ProblemError(PipelineError):
    """A problem's own code raised, or returned something unusable. Exit status 3."""
