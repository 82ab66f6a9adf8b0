"""Renders one `Results` for each of its readers. The entry point is `folder.write_reports`."""
