"""Measuring the learners on labelled mail."""
