"""Pictures, from files, folders and arrays, as pixels for the engine."""
