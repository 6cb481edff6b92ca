"""Korean: morphemes, speech level and restyling."""
