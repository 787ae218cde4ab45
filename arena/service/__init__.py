"""What users do: submit, run, resume, compare."""
