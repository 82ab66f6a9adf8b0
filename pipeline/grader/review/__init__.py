"""`pipeline review`: marking a report folder by hand, in a browser. See `serving.serve`."""
