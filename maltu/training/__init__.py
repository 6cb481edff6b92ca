"""Log readers, labels, the written corpus, fitting and evaluation."""
