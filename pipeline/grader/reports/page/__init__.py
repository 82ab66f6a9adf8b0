"""The teacher's page, which `report.html` and `pipeline review` share. See `rendering`."""
