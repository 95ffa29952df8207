"""The learners that Wilson compares ZCS with."""
