"""Stage 4: the signatures, references and trees that rank the places."""
