"""The process that owns an inbox: wake-ups, readiness, the loop, and systemd."""
