"""The written corpus, and fitting a relationship model to it or to labelled exports."""
