"""One `Results`, rendered for each of its readers. `folder.write_reports` is the way in."""
