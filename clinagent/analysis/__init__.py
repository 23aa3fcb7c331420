"""Internal: data frames of trials, and the sandbox in which model-written code reads them."""
