"""What Maltu infers, and the bundles that hold the weights."""
