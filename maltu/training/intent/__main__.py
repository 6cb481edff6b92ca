from maltu.training.intent.shipped import rebuild

rebuild()
