"""The processes of `mailfilter serve`, and what its doors share."""
