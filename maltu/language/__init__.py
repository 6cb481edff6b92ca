"""One analysis per message, speech level, restyling and word lists."""
