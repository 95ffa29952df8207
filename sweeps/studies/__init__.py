"""Studies: a file with a question, arms and claims is planned, tuned, scored and recorded."""
