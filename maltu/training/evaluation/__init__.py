"""The 10-fold evaluation: Kim and Kwon's table, and Maltu's model on the same folds."""
