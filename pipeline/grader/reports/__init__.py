"""Renders one `Results` for each of its readers. The entry point is `writing.write_reports`."""
