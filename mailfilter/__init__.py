"""A spam filter, folder sorter and summarizer for your own mail server."""
