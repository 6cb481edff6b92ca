"""A folder for each model, with its training data and its recipe; and the evaluation."""
