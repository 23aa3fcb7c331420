"""Internal: the conversation graph, its memory, and the model that reasons inside it."""
