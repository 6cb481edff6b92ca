from maltu.training.intent.recipe import rebuild

rebuild()
