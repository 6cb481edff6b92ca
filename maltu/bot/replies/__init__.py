"""Built-in replies: whole written lines, chosen without a server or a download."""
